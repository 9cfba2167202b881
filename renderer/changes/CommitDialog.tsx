import { type ReactNode, useCallback, useState } from 'react';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { withTrustedFilters } from '../launch/launch.ts';
import { HooksNote } from '../ship/HooksNote.tsx';
import { MessageFields, useKeptText } from '../ship/MessageFields.tsx';
import { invoke } from '../state/api.ts';
import type { CommitChoice } from '../state/dialogs.ts';
import { showNotice, showWarnings } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { FormDialog, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { Rows } from '../ui/Rows.tsx';
import { refreshChanges } from './changes.ts';
import { ChangeLetter } from './FileLine.tsx';

export function CommitDialog({ session, only, part }: { session: Session } & CommitChoice): ReactNode {
  const sessionId = session.id;
  const [preview, reload, problem] = useLoaded(
    useCallback(() => withTrustedFilters(() => invoke('previewCommit', sessionId)), [sessionId]),
  );
  const files = (preview?.files ?? []).filter(({ path }) => !part || path === part.path);
  const { branch, whole = false, warnings = [], fingerprint = '' } = preview ?? {};
  const { text, change: changeText, forget: forgetText } = useKeptText(`commit ${sessionId}`);
  const message = `${text.title.trim()}\n\n${text.body}`.trim();
  const [toggled, setToggled] = useState(new Set<string>());
  const isTicked = (path: string): boolean => whole || (only?.includes(path) ?? true) !== toggled.has(path);
  const paths = files.map(({ path }) => path).filter(isTicked);
  async function commit(): Promise<SubmitResult> {
    const result = await invoke('commit', { sessionId, message, fingerprint, paths, part });
    if (!result.ok) {
      // A hook or the agent may have changed the files.
      reload();
      return result.problem;
    }
    forgetText();
    refreshChanges();
    showNotice(`Committed ${result.value.id}.`);
    showWarnings(result.value.warnings);
  }
  return (
    <FormDialog
      title={`Commit${branch ? ` to ${branch}` : ''}`}
      submitLabel={`Commit ${part ? '1 hunk' : plural(paths.length, 'file')}`}
      disabled={(paths.length === 0 && !whole) || !text.title.trim()}
      problem={problem}
      submit={commit}
    >
      {warnings.map((warning) => (
        <Note key={warning.message} level="warning" problem={warning} />
      ))}
      <MessageFields
        sessionId={sessionId}
        labels={{ title: 'Summary of the commit', body: 'Description of the commit' }}
        placeholders={{ title: 'Summary', body: 'Why, if the summary does not say' }}
        value={text}
        onChange={changeText}
        draft={part || paths.length === 0 ? undefined : () => invoke('draftCommit', { sessionId, paths })}
      />
      <HooksNote session={session} step="commit" />
      <Listing label="Files to commit">
        {!preview && !problem && <span className="muted">Reading the files…</span>}
        {preview?.files.length === 0 && <span className="muted">No file differs from the last commit.</span>}
        <Rows rows={files} label="Files">
          {({ path, change, note }) => (
            <label className="file-line">
              <input
                type="checkbox"
                checked={isTicked(path)}
                disabled={whole}
                onChange={() => setToggled(toggled.symmetricDifference(new Set([path])))}
              />
              <ChangeLetter change={change} />
              <span className="grow truncate">
                <EscapedText text={path} />
              </span>
              <small>{part ? `the hunk at line ${part.hunk.new.start}` : note}</small>
            </label>
          )}
        </Rows>
      </Listing>
      {whole && <small>This commit concludes a merge, so it takes every file.</small>}
    </FormDialog>
  );
}
