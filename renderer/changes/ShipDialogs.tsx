import { type ReactNode, useCallback, useState } from 'react';
import type { ChangedFile, Standing } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { editDraft, useDrafts } from '../composer/drafts.ts';
import { act, attempt, perform } from '../state/api.ts';
import { useWorktree } from '../state/app.ts';
import { showNews } from '../state/problems.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog, Labelled, Listing, type Submitted } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { Rows } from '../ui/Rows.tsx';
import { Visible } from '../ui/Visible.tsx';
import { ChangeMark } from './FileLine.tsx';

function useStanding(id: string): [Standing | undefined, Problem | undefined] {
  const [standing, , problem] = useLoaded(useCallback(() => attempt('standing', id), [id]));
  return [standing, problem];
}

const changeOf = (status: string): ChangedFile['change'] =>
  status.includes('D') ? 'deleted' : /[A?]/.test(status) ? 'added' : 'modified';

function LeftBehind({ standing }: { standing?: Standing }): ReactNode {
  const count = standing?.uncommitted.length ?? 0;
  return (
    count > 0 && (
      <Note
        level="warning"
        problem={{ message: `${plural(count, 'file has', 'files have')} uncommitted changes, which will stay behind.` }}
      />
    )
  );
}

export function CommitDialog({ session: { id: sessionId, title = '' } }: { session: Session }): ReactNode {
  const [standing, problem] = useStanding(sessionId);
  // It outlasts the dialog, for when a hook sends the person back to the code.
  const key = `commit ${sessionId}`;
  const message = useDrafts((drafts) => drafts[key]) ?? title;
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const paths = standing?.uncommitted.map(({ path }) => path).filter((path) => !leftOut.has(path)) ?? [];
  const commit = (): Promise<Submitted> =>
    perform('commit', { sessionId, message, paths }, (id) => {
      useDrafts.setState({ [key]: undefined });
      showNews(`Committed ${id}.`);
    });
  return (
    <FormDialog
      title={`Commit${standing?.branch ? ` to ${standing.branch}` : ''}`}
      verb={`Commit ${plural(paths.length, 'file')}`}
      disabled={paths.length === 0 || !message.trim()}
      problem={problem}
      submit={commit}
    >
      <textarea
        className="field text"
        aria-label="Summary of the commit"
        data-autofocus
        value={message}
        onChange={({ target }) => useDrafts.setState({ [key]: target.value })}
      />
      <Listing label="Files to commit">
        {standing?.uncommitted.length === 0 && <span className="muted">Everything is committed.</span>}
        <Rows rows={standing?.uncommitted ?? []} label="Files">
          {({ path, status }) => (
            <label className="file-line">
              <input
                type="checkbox"
                checked={!leftOut.has(path)}
                onChange={() => setLeftOut(leftOut.symmetricDifference(new Set([path])))}
              />
              <ChangeMark change={changeOf(status)} />
              <span className="truncate">
                <Visible text={path} />
              </span>
            </label>
          )}
        </Rows>
      </Listing>
      <small>The repository's hooks run, as they would in a terminal.</small>
    </FormDialog>
  );
}

export function MergeDialog({ session }: { session: Session }): ReactNode {
  const [standing, problem] = useStanding(session.id);
  const { base = '', branch: made = '' } = useWorktree(session.folder) ?? {};
  const branch = standing?.branch ?? made;
  const [conflicts, setConflicts] = useState<string[]>();
  const merge = (): Promise<Submitted> =>
    perform('merge', session.id, (outcome): Submitted => {
      if (outcome.kind === 'merged') return showNews(`Merged ${plural(outcome.commits, 'commit')} into ${base}.`);
      setConflicts(outcome.files);
      return 'stay';
    });
  if (!conflicts) {
    return (
      <FormDialog
        title={`Merge ${branch} into ${base}?`}
        verb="Merge"
        disabled={!standing}
        problem={problem}
        submit={merge}
      >
        <p>Its commits go into {base}, in the folder that has it checked out. If they conflict, nothing changes.</p>
        <LeftBehind standing={standing} />
      </FormDialog>
    );
  }
  const request = `Merge ${base} into this branch, resolve the conflicts, and commit.`;
  return (
    <FormDialog
      title={`${branch} conflicts with ${base}`}
      verb="Ask the agent to resolve"
      submit={() => editDraft(session.id, (draft) => [draft, request].filter(Boolean).join('\n\n'))}
    >
      <p>
        Both branches have changed the same parts of these files, so nothing was merged. Run{' '}
        <code>git merge {base}</code> in the worktree and resolve them, or have the agent do it. Then merge again.
      </p>
      <Listing label="Conflicts">
        <PlainText text={conflicts.join('\n')} label="Files" exact />
      </Listing>
    </FormDialog>
  );
}

function obstacleTo({ hasGh, hasRemote }: Standing): Problem | undefined {
  if (!hasGh)
    return { message: "This needs GitHub's CLI, which was not found.", hint: 'Install `gh`, and run `gh auth login`.' };
  return hasRemote
    ? undefined
    : { message: 'This repository has no remote.', hint: 'Add one with `git remote add origin <url>`.' };
}

export function PullRequestDialog({ session: { id: sessionId } }: { session: Session }): ReactNode {
  const [standing, problem] = useStanding(sessionId);
  const [typed, setTitle] = useState<string>();
  const [body, setBody] = useState('');
  const [title, obstacle] = [typed ?? standing?.lastSubject ?? '', standing && obstacleTo(standing)];
  const open = (): Promise<Submitted> =>
    perform('pullRequest', { sessionId, title, body }, (url) => {
      showNews(`Opened ${url}`);
      if (url.startsWith('https://')) act('openLink', url);
    });
  return (
    <FormDialog
      title="Open a pull request"
      verb="Push and open"
      disabled={!standing || !!obstacle || !title.trim()}
      problem={problem ?? obstacle}
      submit={open}
    >
      <Labelled label="Title">
        <input
          className="field"
          data-autofocus
          maxLength={256}
          value={title}
          onChange={({ target }) => setTitle(target.value)}
        />
      </Labelled>
      <Labelled label="Description">
        <textarea className="field text" value={body} onChange={({ target }) => setBody(target.value)} />
      </Labelled>
      <LeftBehind standing={standing} />
    </FormDialog>
  );
}
