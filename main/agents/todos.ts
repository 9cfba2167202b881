import { z } from 'zod';
import type { Todo } from '../../shared/progress.ts';
import { known, text } from './schemas.ts';

/** From any agent's word for it. */
export function todoStatus(word = ''): Todo['status'] {
  if (/^in[_ -]?progress$/i.test(word)) return 'active';
  if (/^(completed|done)$/i.test(word)) return 'done';
  return /^cancel/i.test(word) ? 'cancelled' : 'pending';
}

/** The shape that Claude Code, OpenCode and ACP share. */
export const todoList = known(
  z
    .object({ content: text, status: text.optional() })
    .transform(({ content, status }): Todo => ({ text: content, status: todoStatus(status) })),
);
