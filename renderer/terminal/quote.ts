import { flushSync } from 'react-dom';
import { fenced } from '../../shared/transcript-text.ts';
import { editDraft } from '../composer/drafts.ts';
import { focusComposer } from '../composer/focus.ts';

/** Puts output at the end of the message, in a fence that nothing in the output can close. It sends nothing. */
export function quoteInComposer(sessionId: string, output: string): void {
  if (output.trim() === '') return;
  const quote = `From my terminal:\n${fenced(output.trimEnd())}`;
  // Drawn first, so that the focus brings the end of the message into view.
  flushSync(() => editDraft(sessionId, (draft) => (draft.trim() === '' ? quote : `${draft.trimEnd()}\n\n${quote}`)));
  focusComposer();
}
