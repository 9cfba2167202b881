import { sep } from 'node:path';
import { type Action, actionInWords } from '../../../shared/action.ts';
import { LEAVE_COMMENT } from '../../../shared/sandbox.ts';
import { firstLine, head } from '../../../shared/text.ts';

/** An action in one line, for the sidebar. */
export function shortDescription(action: Action, folder: string): string {
  const text = action.kind === 'other' ? action.tool : head(actionInWords(action), 1000).replaceAll(folder + sep, '');
  return firstLine(text.startsWith(LEAVE_COMMENT) ? text.slice(text.indexOf('\n') + 1) : text, 120);
}
