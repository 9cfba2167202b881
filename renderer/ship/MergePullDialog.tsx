import { type ReactNode, useState } from 'react';
import type { Session } from '../../shared/session.ts';
import type { MergeMethod, PullRequest } from '../../shared/ship.ts';
import { plural } from '../../shared/text.ts';
import { invokeFromForm } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';

const METHODS: Record<MergeMethod, string> = {
  squash: 'Squash into one commit',
  merge: 'Make a merge commit',
  rebase: 'Rebase the commits',
};

function doubtsOf({ work }: Session, { checks, review }: PullRequest): string[] {
  const count = (wanted: string): number => checks.filter(({ state }) => state === wanted).length;
  return [
    count('failed') > 0 && `${plural(count('failed'), 'check has', 'checks have')} failed.`,
    count('running') > 0 && `${plural(count('running'), 'check is', 'checks are')} still running.`,
    review === 'changes' && 'A reviewer has asked for changes.',
    !!work?.unpushed && `${plural(work.unpushed, 'commit is', 'commits are')} not pushed.`,
    !!work?.uncommitted && `${plural(work.uncommitted, 'file has', 'files have')} uncommitted changes.`,
  ].filter((doubt) => doubt !== false);
}

export function MergePullDialog({ session, pull }: { session: Session; pull: PullRequest }): ReactNode {
  const { number, base, head, methods } = pull;
  const [method = 'merge', setMethod] = useState(methods[0]);
  const doubts = doubtsOf(session, pull);
  const tell = (merged: boolean): void =>
    showNotice(merged ? `Merged #${number} into ${base}.` : `GitHub has been asked to merge #${number}.`);
  return (
    <FormDialog
      title={`Merge #${number} into ${base}?`}
      submitLabel="Merge"
      submit={() => invokeFromForm('mergePull', { sessionId: session.id, method, head }, tell)}
    >
      <p>
        GitHub merges it as of <code>{head.slice(0, 7)}</code>, and refuses if a commit has been pushed since.
      </p>
      <Select
        label="How to merge"
        value={method}
        options={methods.map((each) => [each, METHODS[each]])}
        onChange={setMethod}
      />
      {doubts.length > 0 && <Note level="warning" problem={{ message: doubts.join(' ') }} />}
    </FormDialog>
  );
}
