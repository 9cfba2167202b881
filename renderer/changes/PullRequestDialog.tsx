import { type ReactNode, useState } from 'react';
import type { BranchStatus } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { GH_MISSING, NEEDS_BRANCH, NO_REMOTE } from '../../shared/ship.ts';
import { withTrustedFilters } from '../launch/launch.ts';
import { HooksNote } from '../ship/HooksNote.tsx';
import { MessageFields, useKeptText } from '../ship/MessageFields.tsx';
import { offerPull } from '../ship/sync.ts';
import { invoke } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';
import { FormDialog, type SubmitResult } from '../ui/FormDialog.tsx';
import { UncommittedWarning } from './UncommittedWarning.tsx';
import { useBranchStatus } from './useBranchStatus.ts';

function missingPrerequisite({ hasGh, hasRemote, branch }: BranchStatus, base?: string): Problem | undefined {
  if (!hasRemote) return NO_REMOTE;
  if (!hasGh) return GH_MISSING;
  return !branch || branch === base ? NEEDS_BRANCH : undefined;
}

export function PullRequestDialog({ session }: { session: Session }): ReactNode {
  const { id: sessionId, work } = session;
  const [branchStatus, problem] = useBranchStatus(sessionId);
  const [draft, setDraft] = useState(false);
  const { lastSubject = '', lastBody = '' } = branchStatus ?? {};
  const suggestion = { title: lastSubject, body: work?.commits === 1 ? lastBody : '' };
  const { text, change: changeText, forget: forgetText } = useKeptText(`pull request ${sessionId}`, suggestion);
  const missing = branchStatus && missingPrerequisite(branchStatus, work?.base);
  async function open(): Promise<SubmitResult> {
    const result = await withTrustedFilters(() => invoke('pullRequest', { sessionId, ...text, draft }));
    if (!result.ok) return result.problem.behind ? offerPull(sessionId, result.problem) : result.problem;
    forgetText();
    showNotice(`Opened ${result.value}`);
  }
  return (
    <FormDialog
      title={`Open a pull request${work?.base && !missing ? ` into ${work.base}` : ''}`}
      submitLabel="Push and open"
      disabled={!branchStatus || !!missing || !text.title.trim()}
      problem={problem ?? missing}
      submit={open}
    >
      <MessageFields
        sessionId={sessionId}
        labels={{ title: 'Title', body: 'Description' }}
        placeholders={{ title: 'Title', body: 'What changes, and why' }}
        value={text}
        onChange={changeText}
        draft={() => invoke('draftPullRequest', sessionId)}
      >
        <label className="inline-choice">
          <input type="checkbox" checked={draft} onChange={({ target }) => setDraft(target.checked)} />
          Not ready for review
        </label>
      </MessageFields>
      <UncommittedWarning branchStatus={branchStatus} />
      <HooksNote session={session} step="push" />
    </FormDialog>
  );
}
