// The lines of a Claude Code session's file. Other keys are dropped.
import { z } from 'zod';
import { known, maybeText, text } from '../schemas.ts';
import { isoTime } from './listing.ts';

/** Checking more blocks than any real message has would stall the process. */
const MOST_BLOCKS = 1000;

/** Lines that hold nothing of the conversation. */
const BOOKKEEPING = new RegExp(
  `^(${[
    '(api-request|agent|file-history|artifact|marble-origami)(-.*)?',
    '(custom|ai)-title|summary|task-summary|tag|last-prompt|pr-link|relocated|worktree-state|bridge-session',
    'mode|permission-mode|atis-latch|queue-operation|tools-used|call-started|declined-call|cost-state',
    'attribution-snapshot|content-replacement|speculation-accept|progress',
  ].join('|')})$`,
);

const flag = z.boolean().nullish();
const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('image') }),
  z.object({ type: z.literal('thinking'), thinking: text }),
  z.object({ type: z.literal('tool_use'), id: text, name: text, input: z.record(text, z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: text,
    is_error: flag,
    content: z
      .union([text, z.array(z.object({ type: text, text: maybeText }))])
      .nullish()
      .transform((parts) =>
        Array.isArray(parts) ? parts.map((part) => part.text ?? `[${part.type}]`).join('\n') : parts,
      ),
  }),
]);
export type Block = z.infer<typeof block>;
const blocks = known(block);
const content = z.union([
  text.transform((words): Block[] => [{ type: 'text', text: words }]),
  z
    .array(z.unknown())
    .max(MOST_BLOCKS)
    .transform((list) => blocks.parse(list)),
]);

const base = z.object({
  uuid: text,
  timestamp: isoTime,
  cwd: maybeText,
  gitBranch: maybeText,
  isSidechain: flag,
  isMeta: flag,
  origin: z.object({ kind: text }).optional().catch(undefined),
});
const row = z.discriminatedUnion('type', [
  base.extend({
    type: z.literal('user'),
    message: z.object({ content }),
    isCompactSummary: flag,
    permissionDecision: z.object({ decision: text }).optional().catch(undefined),
  }),
  base.extend({
    type: z.literal('assistant'),
    message: z.object({ id: maybeText, model: maybeText, content }),
    isApiErrorMessage: flag,
  }),
  base.extend({ type: z.literal('system'), subtype: maybeText, content: maybeText.catch(undefined) }),
  base.extend({
    type: z.literal('attachment'),
    attachment: z.object({
      type: text,
      commandMode: maybeText,
      isMeta: flag,
      prompt: content.optional().catch(undefined),
    }),
  }),
]);
export type Row = z.infer<typeof row>;

const typed = z.object({ type: text });

/** `undefined` for a line that is damaged, or of an unknown kind. */
export function rowOf(line: unknown): Row | 'bookkeeping' | undefined {
  const type = typed.safeParse(line).data?.type;
  if (type === undefined) return undefined;
  return BOOKKEEPING.test(type) ? 'bookkeeping' : row.safeParse(line).data;
}
