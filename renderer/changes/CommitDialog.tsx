import { type ReactNode, useState } from 'react';
import type { ChangedFile } from '../../shared/changes.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { useDrafts } from '../composer/drafts.ts';
import { invokeFromForm } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { FormDialog, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { Rows } from '../ui/Rows.tsx';
import { ChangeLetter } from './FileLine.tsx';
import { useBranchStatus } from './useBranchStatus.ts';

/** `status` is the file's code in `git status --short`. */
function changeOf(status: string): ChangedFile['change'] {
  if (status.includes('D')) return 'deleted';
  return /[A?]/.test(status) ? 'added' : 'modified';
}

export function CommitDialog({ session: { id: sessionId, title = '' } }: { session: Session }): ReactNode {
  const [branchStatus, problem] = useBranchStatus(sessionId);
  // The message is kept after the dialog closes, so that it need not be typed again when a hook rejects the commit.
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
