// A session grant for one exact call, for when no rule can name it.
import { createHash } from 'node:crypto';
import { type Action, actionInWords } from '../../../shared/action.ts';
import { firstLine } from '../../../shared/text.ts';

const PREFIX = 'exact:';

const keyOf = (action: object): string =>
  `${PREFIX}${createHash('sha256').update(JSON.stringify(action)).digest('hex')} `;

export const isExactGrant = (text: string): boolean => text.startsWith(PREFIX);

export const exactGrant = (action: Action): string => keyOf(action) + firstLine(actionInWords(action), 100);

export function findExactGrant(grants: string[], action: Action): string | undefined {
  if (!grants.some(isExactGrant)) return undefined;
  const keys = [keyOf(action)];
  // Grants that version 0.1 stored for a tool hash these fields, in this order.
  if (action.kind === 'other') {
    const { kind, tool, args, delegates } = action;
    keys.push(keyOf({ kind, tool, args, bookkeeping: false, delegates }));
  }
  return grants.find((text) => keys.some((key) => text.startsWith(key)));
}
