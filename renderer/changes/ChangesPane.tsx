import { ChevronDown, GitCommitHorizontal, Undo2, X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect } from 'react';
import { type Checkpoint, type Comparison, WHOLE_VIEWS, type WholeView } from '../../shared/changes.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { CommandItems } from '../commands/CommandItems.tsx';
import { runCommand } from '../commands/commands.ts';
import { NextStep } from '../ship/NextStep.tsx';
import { fireAndForget, invoke } from '../state/api.ts';
import { setPanes, useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { Splitter } from '../ui/Splitter.tsx';
import { nameOfCheckpoint, useChanges } from './changes.ts';
import { editComments, sendComments, useComments } from './comments.ts';
import { Review } from './review/Review.tsx';
import { loadViewed } from './review/viewed.ts';

const RELOAD_AFTER_STEP_MS = 1000;
const VIEWS: Record<WholeView, { name: string; empty: string }> = {
  session: { name: 'This session', empty: 'No file has changed. What the agent changes will show here.' },
  uncommitted: { name: 'Uncommitted', empty: 'Everything is committed.' },
  branch: { name: 'Branch against base', empty: 'This branch has nothing that its base lacks.' },
};

function undoLabel({ kind, reverted }: Checkpoint, isShown: boolean): string {
  if (kind === 'turn') return isShown ? 'Undo…' : 'Undo last turn…';
  return reverted ? 'Undo revert…' : 'Redo…';
}

function Files({ session, comparison }: { session: Session; comparison: Comparison }): ReactNode {
  const { view, files, note } = comparison;
  const [first] = files;
  const empty = view in VIEWS ? VIEWS[view as WholeView].empty : 'This turn changed no file.';
  return (
    <>
      {note && <small className="view-note">{note}</small>}
      {first ? (
        <Review key={view} session={session} comparison={comparison} first={first} />
      ) : (
        <p className="page-empty grow">{empty}</p>
      )}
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
      {comments.length === 0 && <NextStep session={session} />}
      <span className="split-button">
        <Button icon={GitCommitHorizontal} onClick={() => runCommand('commit')}>
          Commit…
        </Button>
        <Menu trigger={<Button icon={ChevronDown} aria-label="Push, merge or open" />}>
          <CommandItems
            groups={[
              ['push', 'pullRequest', 'merge'],
              ['fetch', 'pull', 'update'],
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
  const { checkpoints, scope, revision } = useChanges();
  const width = useApp((app) => app.panes.changesWidth);
  const [comparison, reload, problem] = useLoaded(
    useCallback(() => invoke('changes', { sessionId, view: scope }), [sessionId, scope]),
  );
  useEffect(reload, [checkpoints, revision, reload]);
  useEffect(() => fireAndForget('refreshWork', { sessionId }), [sessionId]);
  useEffect(() => void loadViewed(sessionId), [sessionId]);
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
          value={scope ?? comparison?.view ?? 'session'}
          options={[...WHOLE_VIEWS.map((view) => [view, VIEWS[view].name] as const), ...turns]}
          onChange={(view) => useChanges.setState({ scope: view })}
        />
        {checkpoint && (
          <Button icon={Undo2} onClick={() => openDialog({ kind: 'undo', sessionId, checkpoint })}>
            {undoLabel(checkpoint, checkpoint.id === scope)}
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
