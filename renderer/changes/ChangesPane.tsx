import { ChevronDown, Columns2, GitCommitHorizontal, Rows2, SquareArrowOutUpRight, Undo2, X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import type { Comparison } from '../../shared/changes.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { CommandItems } from '../commands/CommandItems.tsx';
import { runCommand } from '../commands/commands.ts';
import { fireAndForget, invoke } from '../state/api.ts';
import { setPanes, useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { Splitter } from '../ui/Splitter.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { nameOfCheckpoint, useChanges } from './changes.ts';
import { editComments, sendComments, useComments } from './comments.ts';
import { FileDiffView } from './FileDiffView.tsx';
import { FileLine } from './FileLine.tsx';

const FILE_ROW_PX = 26;
const RELOAD_AFTER_STEP_MS = 1000;

function Files({ session, comparison }: { session: Session; comparison: Comparison }): ReactNode {
  const { files } = comparison;
  const split = useApp((app) => app.panes.split);
  const [chosen, setChosen] = useState<string>();
  const file = files.find(({ path }) => path === chosen) ?? files[0];
  if (!file) return <p className="page-empty grow">No file has changed. What the agent changes will show here.</p>;
  return (
    <>
      <VirtualList
        data={files}
        className="changed-files"
        style={{ height: files.length * FILE_ROW_PX + 8 }}
        role="group"
        aria-label="Changed files"
      >
        {(each) => (
          <button
            key={each.path}
            type="button"
            className="file-line"
            aria-current={each === file || undefined}
            onClick={() => setChosen(each.path)}
          >
            <FileLine file={each} />
          </button>
        )}
      </VirtualList>
      <div className="diff-heading">
        <code className="grow truncate">{file.path}</code>
        {file.change !== 'deleted' && (
          <Button
            variant="quiet"
            icon={SquareArrowOutUpRight}
            aria-label="Open this file in the editor"
            onClick={() => fireAndForget('openIn', { opener: 'editor', folder: session.folder, file: file.path })}
          />
        )}
        <Button
          variant="quiet"
          icon={split ? Rows2 : Columns2}
          aria-label={split ? 'Show unified' : 'Show side by side'}
          onClick={() => setPanes({ split: !split })}
        />
      </div>
      <FileDiffView key={file.path} sessionId={session.id} range={comparison} file={file} split={split} />
    </>
  );
}

function Footer({ session }: { session: Session }): ReactNode {
  const comments = useComments(session.id).filter(({ text }) => text.trim());

  return (
    <footer>
      {comments.length === 0 ? (
        <small className="grow truncate">Click a line's number to comment.</small>
      ) : (
        <span className="grow">
          <Button variant="primary" onClick={() => void sendComments(session, comments)}>
            Send {plural(comments.length, 'comment')}
          </Button>
          <Button variant="quiet" onClick={() => editComments(session.id, () => [])}>
            Discard
          </Button>
        </span>
      )}
      <span className="split-button">
        <Button icon={GitCommitHorizontal} onClick={() => runCommand('commit')}>
          Commit…
        </Button>
        <Menu trigger={<Button icon={ChevronDown} aria-label="Push, merge or open" />}>
          <CommandItems
            groups={[
              ['push', 'merge', 'pullRequest'],
              ['openEditor', 'openTerminal', 'openFiles'],
            ]}
          />
        </Menu>
      </span>
    </footer>
  );
}

export function ChangesPane({ session }: { session: Session }): ReactNode {
  const { id: sessionId, doing } = session;
  const { checkpoints, scope } = useChanges();
  const width = useApp((app) => app.panes.changesWidth);
  const [comparison, reload, problem] = useLoaded(
    useCallback(() => invoke('changes', { sessionId, checkpointId: scope }), [sessionId, scope]),
  );
  useEffect(reload, [checkpoints, reload]);
  useEffect(() => {
    const timer = doing ? setTimeout(reload, RELOAD_AFTER_STEP_MS) : undefined;
    window.addEventListener('focus', reload);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', reload);
    };
  }, [doing, reload]);

  const checkpoint = checkpoints.find(({ id }) => id === scope) ?? checkpoints.at(-1);
  const turns = checkpoints
    .map((each, index) => [each.id, `${index + 1}. ${nameOfCheckpoint(each)}`] as const)
    .reverse();
  return (
    <aside className="changes" aria-label="Changes" style={{ width }}>
      <Splitter pane="changesWidth" label="Width of Changes" edge="left" min={340} max={1400} />
      <header>
        <Select
          label="Changes to show"
          value={scope ?? ''}
          options={[['', 'All changes'], ...turns]}
          onChange={(id) => useChanges.setState({ scope: id || undefined })}
        />
        {checkpoint && (
          <Button icon={Undo2} onClick={() => openDialog({ kind: 'undo', sessionId, checkpoint })}>
            {checkpoint.kind === 'restore' ? 'Redo…' : scope ? 'Undo…' : 'Undo last turn…'}
          </Button>
        )}
        <Button variant="quiet" icon={X} aria-label="Close Changes" onClick={() => setPanes({ changes: false })} />
      </header>
      {comparison ? (
        <Files session={session} comparison={comparison} />
      ) : (
        <div className="page-empty grow">{problem ? <Note level="warning" problem={problem} /> : 'Comparing…'}</div>
      )}
      <Footer session={session} />
    </aside>
  );
}
