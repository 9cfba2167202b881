import { type ReactNode, useCallback, useState } from 'react';
import type { ChangedFile, BranchStatus } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { editDraft, useDrafts } from '../composer/drafts.ts';
import { fireAndForget, invoke, invokeFromForm } from '../state/api.ts';
import { useWorktree } from '../state/app.ts';
import { showNotice } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog, LabelledField, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { Rows } from '../ui/Rows.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { ChangeLetter } from './FileLine.tsx';

function useBranchStatus(id: string): [BranchStatus | undefined, Problem | undefined] {
  const [branchStatus, , problem] = useLoaded(useCallback(() => invoke('branchStatus', id), [id]));
  return [branchStatus, problem];
}

const changeOf = (status: string): ChangedFile['change'] =>
  status.includes('D') ? 'deleted' : /[A?]/.test(status) ? 'added' : 'modified';

function UncommittedWarning({ branchStatus }: { branchStatus?: BranchStatus }): ReactNode {
  const count = branchStatus?.uncommitted.length ?? 0;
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
  const [branchStatus, problem] = useBranchStatus(sessionId);
  // It outlasts the dialog, for when a hook sends the person back to the code.
  const key = `commit ${sessionId}`;
  const message = useDrafts((drafts) => drafts[key]) ?? title;
  const [excluded, setLeftOut] = useState(new Set<string>());
  const paths = branchStatus?.uncommitted.map(({ path }) => path).filter((path) => !excluded.has(path)) ?? [];
  const commit = (): Promise<SubmitResult> =>
    invokeFromForm('commit', { sessionId, message, paths }, (id) => {
      useDrafts.setState({ [key]: undefined });
      showNotice(`Committed ${id}.`);
    });
  return (
    <FormDialog
      title={`Commit${branchStatus?.branch ? ` to ${branchStatus.branch}` : ''}`}
      submitLabel={`Commit ${plural(paths.length, 'file')}`}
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
        {branchStatus?.uncommitted.length === 0 && <span className="muted">Everything is committed.</span>}
        <Rows rows={branchStatus?.uncommitted ?? []} label="Files">
          {({ path, status }) => (
            <label className="file-line">
              <input
                type="checkbox"
                checked={!excluded.has(path)}
                onChange={() => setLeftOut(excluded.symmetricDifference(new Set([path])))}
              />
              <ChangeLetter change={changeOf(status)} />
              <span className="truncate">
                <EscapedText text={path} />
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
  const [branchStatus, problem] = useBranchStatus(session.id);
  const { base = '', branch: made = '' } = useWorktree(session.folder) ?? {};
  const branch = branchStatus?.branch ?? made;
  const [conflicts, setConflicts] = useState<string[]>();
  const merge = (): Promise<SubmitResult> =>
    invokeFromForm('merge', session.id, (outcome): SubmitResult => {
      if (outcome.kind === 'merged') return showNotice(`Merged ${plural(outcome.commits, 'commit')} into ${base}.`);
      setConflicts(outcome.files);
      return 'stay';
    });
  if (!conflicts) {
    return (
      <FormDialog
        title={`Merge ${branch} into ${base}?`}
        submitLabel="Merge"
        disabled={!branchStatus}
        problem={problem}
        submit={merge}
      >
        <p>Its commits go into {base}, in the folder that has it checked out. If they conflict, nothing changes.</p>
        <UncommittedWarning branchStatus={branchStatus} />
      </FormDialog>
    );
  }
  const request = `Merge ${base} into this branch, resolve the conflicts, and commit.`;
  return (
    <FormDialog
      title={`${branch} conflicts with ${base}`}
      submitLabel="Ask the agent to resolve"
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

function missingPrerequisite({ hasGh, hasRemote }: BranchStatus): Problem | undefined {
  if (!hasGh)
    return { message: "This needs GitHub's CLI, which was not found.", hint: 'Install `gh`, and run `gh auth login`.' };
  return hasRemote
    ? undefined
    : { message: 'This repository has no remote.', hint: 'Add one with `git remote add origin <url>`.' };
}

export function PullRequestDialog({ session: { id: sessionId } }: { session: Session }): ReactNode {
  const [branchStatus, problem] = useBranchStatus(sessionId);
  const [typed, setTitle] = useState<string>();
  const [body, setBody] = useState('');
  const [title, missing] = [
    typed ?? branchStatus?.lastSubject ?? '',
    branchStatus && missingPrerequisite(branchStatus),
  ];
  const open = (): Promise<SubmitResult> =>
    invokeFromForm('pullRequest', { sessionId, title, body }, (url) => {
      showNotice(`Opened ${url}`);
      if (url.startsWith('https://')) fireAndForget('openLink', url);
    });
  return (
    <FormDialog
      title="Open a pull request"
      submitLabel="Push and open"
      disabled={!branchStatus || !!missing || !title.trim()}
      problem={problem ?? missing}
      submit={open}
    >
      <LabelledField label="Title">
        <input
          className="field"
          data-autofocus
          maxLength={256}
          value={title}
          onChange={({ target }) => setTitle(target.value)}
        />
      </LabelledField>
      <LabelledField label="Description">
        <textarea className="field text" value={body} onChange={({ target }) => setBody(target.value)} />
      </LabelledField>
      <UncommittedWarning branchStatus={branchStatus} />
    </FormDialog>
  );
}
