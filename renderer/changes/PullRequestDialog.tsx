import { type ReactNode, useState } from 'react';
import type { BranchStatus } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { fireAndForget, invokeFromForm } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';
import { FormDialog, LabelledField, type SubmitResult } from '../ui/FormDialog.tsx';
import { UncommittedWarning } from './UncommittedWarning.tsx';
import { useBranchStatus } from './useBranchStatus.ts';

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
  const title = typed ?? branchStatus?.lastSubject ?? '';
  const missing = branchStatus && missingPrerequisite(branchStatus);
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
