import './commands.css';
import { Command } from 'cmdk';
import { ChevronRight, FolderGit2, Play, Search, TextSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { COMMAND_IDS, COMMANDS } from '../../shared/commands.ts';
import { MAX_TERM_CHARS } from '../../shared/limits.ts';
import { launch } from '../launch/launch.ts';
import { jumpToMatch } from '../search/find.ts';
import { useSearch } from '../search/useSearch.ts';
import { titleOf } from '../session/labels.ts';
import { StateIndicator } from '../session/StateIndicator.tsx';
import { navigate, repoName, useApp } from '../state/app.ts';
import { closeDialog } from '../state/dialogs.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { formatKeys, formatWhen, fromHome } from '../ui/format.ts';
import { availableCommands, runCommand } from './commands.ts';

const MAX_PER_GROUP = 5;

interface Entry {
  key: string;
  icon: ReactNode;
  label: ReactNode;
  detail?: string;
  run: () => void;
  staysOpen?: boolean;
}

function namedEntries(query: string): Record<string, Entry[]> {
  const { repos, sessions, home } = useApp.getState();
  const words = query.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const available = availableCommands();
  const all = [...repos.values()];
  return {
    Sessions: [...sessions.values()]
      .filter((session) => (query || !session.archived) && matches(`${titleOf(session)} ${repoName(session.repoPath)}`))
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, MAX_PER_GROUP)
      .map((session) => ({
        key: session.id,
        icon: <StateIndicator state={session.state} />,
        label: titleOf(session),
        detail: repoName(session.repoPath) + (session.archived ? ' · archived' : ''),
        run: () => navigate({ kind: 'session', id: session.id }),
      })),
    Actions: COMMAND_IDS.filter((id) => id !== 'palette' && available[id] && matches(COMMANDS[id].label)).map((id) => ({
      key: id,
      icon: <ChevronRight aria-hidden />,
      label: COMMANDS[id].label,
      detail: formatKeys(COMMANDS[id].keys ?? ''),
      run: () => runCommand(id),
    })),
    Repositories: [
      ...all
        .filter(({ name }) => matches(name))
        .slice(0, MAX_PER_GROUP)
        .map(({ path, name }) => ({
          key: `show ${path}`,
          icon: <FolderGit2 aria-hidden />,
          label: name,
          detail: fromHome(path, home),
          run: () => navigate({ kind: 'repo', path }),
        })),
      ...all
        .filter(({ name }) => query && matches(`launch ${name}`))
        .slice(0, MAX_PER_GROUP)
        .map(({ path, name }) => ({
          key: `launch ${path}`,
          icon: <Play aria-hidden />,
          label: `Launch ${name}`,
          run: () => launch({ repoPath: path }),
        })),
    ],
  };
}

function emptyMessage(query: string, searching: boolean): string {
  if (!query) return 'Type words, code or punctuation. The newest matches come first.';
  return searching ? 'Searching…' : 'Nothing matches. Try fewer words.';
}

export function Palette({ transcriptsOnly }: { transcriptsOnly: boolean }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState('');
  const query = typed.trim();
  const { hits, more, searching } = useSearch(query);
  const transcriptEntries = hits.flatMap(({ sessionId, seq, at, snippet: [before, match, after] }): Entry[] => {
    const session = useApp.getState().sessions.get(sessionId);
    if (!session) return [];
    const label = (
      <>
        <span className="truncate">
          {before}
          <mark>{match}</mark>
          {after}
        </span>
        <small className="truncate">{[titleOf(session), repoName(session.repoPath), formatWhen(at)].join(' · ')}</small>
      </>
    );
    return [
      {
        key: `${sessionId} ${seq}`,
        icon: <TextSearch aria-hidden />,
        label,
        run: () => jumpToMatch(sessionId, seq, query),
      },
    ];
  });
  if (more)
    transcriptEntries.push({
      key: 'more',
      icon: <Search aria-hidden />,
      label: 'Search further back',
      run: more,
      staysOpen: true,
    });
  const groups = Object.entries({
    ...(transcriptsOnly ? {} : namedEntries(query)),
    'In transcripts': transcriptEntries,
  }).filter(([, entries]) => entries.length > 0);
  const keys = groups.flatMap(([, entries]) => entries.map(({ key }) => key));
  const label = transcriptsOnly ? 'Search all transcripts' : 'Find anything';

  return (
    <Dialog
      label={label}
      className="palette"
      onDismiss={closeDialog}
      onClick={({ target, currentTarget }) => {
        if (target === currentTarget) closeDialog();
      }}
    >
      <Command
        label={label}
        shouldFilter={false}
        vimBindings={false}
        loop
        value={keys.includes(chosen) ? chosen : (keys[0] ?? '')}
        onValueChange={setChosen}
      >
        <div className="palette-field">
          <Search aria-hidden />
          <Command.Input
            data-autofocus
            maxLength={MAX_TERM_CHARS}
            placeholder={transcriptsOnly ? label : 'An action, a repository, a session, or anything that was said'}
            value={typed}
            onValueChange={setTyped}
          />
        </div>
        {keys.length === 0 && <p className="page-empty">{emptyMessage(query, searching)}</p>}
        <Command.List label="Results" hidden={keys.length === 0}>
          {groups.map(([heading, entries]) => (
            <Command.Group key={heading} heading={heading}>
              {entries.map((entry) => (
                <Command.Item
                  key={entry.key}
                  value={entry.key}
                  onSelect={() => {
                    // Closing a dialog restores the earlier focus, so close first: the entry may move the focus itself.
                    if (!entry.staysOpen) flushSync(closeDialog);
                    entry.run();
                  }}
                >
                  {entry.icon}
                  <span className="side-text truncate">{entry.label}</span>
                  {entry.detail && <small className="truncate">{entry.detail}</small>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
