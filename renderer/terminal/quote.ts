import { flushSync } from 'react-dom';
import { editDraft } from '../composer/drafts.ts';
import { focusComposer } from '../composer/focus.ts';

/** Puts output at the end of the message, in a fence that nothing in the output can close. It sends nothing. */
export function quoteInComposer(sessionId: string, output: string): void {
  if (output.trim() === '') return;
  const longestRun = (output.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const quote = `From my terminal:\n${fence}\n${output.trimEnd()}\n${fence}\n`;
  // Drawn first, so that the focus brings the end of the message into view.
  flushSync(() => editDraft(sessionId, (draft) => (draft.trim() === '' ? quote : `${draft.trimEnd()}\n\n${quote}`)));
  focusComposer();
}
