// The shapes of what the window may send.
import { z } from 'zod';
import { type AuditFilter, DECIDERS, OUTCOMES } from './audit.ts';
import { type LineComment, REACHES } from './changes.ts';
import type { LaunchRequest } from './launch.ts';
import { IMAGE_TYPES, MAX_IMAGE_BYTES, MAX_PROMPT_CHARS, MAX_TERM_CHARS, MOST_IMAGES } from './limits.ts';
import type { Answer } from './request.ts';
import { RULE_LISTS, type RuleRef } from './rules.ts';
import { MODES } from './session.ts';
import { MOST_COLUMNS, MOST_ROWS, type ViewMessage } from './terminal.ts';

export const id = z.string().min(1).max(200);
export const path = z.string().min(1).max(4096);
export const seq = z.int().min(0);
export const text = z.string().max(MAX_PROMPT_CHARS);
export const nothing = z.undefined();

export const viewSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('home') }),
  z.object({ kind: z.literal('settings') }),
  z.object({ kind: z.literal('rules') }),
  z.object({ kind: z.literal('sharing') }),
  z.object({ kind: z.literal('usage') }),
  z.object({ kind: z.literal('audit'), sessionId: id.optional() }),
  z.object({ kind: z.literal('repo'), path }),
  z.object({ kind: z.literal('session'), id }),
]);
export type View = z.infer<typeof viewSchema>;

/** `seen` is the fingerprint of its preview, and `paths` are among that one's files. */
export const undoRequest = z.object({ checkpointId: id, reach: z.enum(REACHES), seen: id, paths: z.array(path) });
export type UndoRequest = z.infer<typeof undoRequest>;

export const forkPoint = z.object({ sessionId: id, seq });

export const launchRequest: z.ZodType<LaunchRequest, LaunchRequest> = z.object({
  target: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('new'),
      repoPath: path,
      worktree: path.optional(),
      subfolder: path.optional(),
      agentId: id.optional(),
      model: id.optional(),
      effort: id.optional(),
      planning: z.boolean().optional(),
      mode: z.enum(MODES).optional(),
      sandbox: z.boolean().optional(),
      prompt: text.optional(),
      continues: id.optional(),
      forks: forkPoint.optional(),
    }),
    z.object({ kind: z.literal('resume'), sessionId: id }),
  ]),
  alongside: z.array(id).optional(),
  trust: id.optional(),
});

export const answer: z.ZodType<Answer, Answer> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('allow'),
    scope: z.enum(['once', 'session', 'always']),
    rules: z.array(text).max(100).optional(),
    everywhere: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('reply'),
    values: z.record(z.string(), z.union([text, z.number(), z.boolean(), z.array(text)])),
  }),
  z.object({ kind: z.literal('deny'), reason: text.optional() }),
]);

export const rule: z.ZodType<RuleRef, RuleRef> = z.object({
  text,
  list: z.enum(RULE_LISTS),
  scope: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('all') }),
    z.object({ kind: z.literal('repo'), path }),
    z.object({ kind: z.literal('session'), sessionId: id }),
  ]),
});

export const auditFilter: z.ZodType<AuditFilter, AuditFilter> = z
  .object({
    text: path,
    repoPath: path,
    agentId: id,
    sessionId: id,
    kind: z.enum(['launch', 'call', 'question']),
    outcome: z.enum(OUTCOMES),
    by: z.enum(DECIDERS),
    sandbox: z.enum(['contained', 'outside', 'network']),
    since: z.number(),
  })
  .partial();

export const term = z.string().min(1).max(MAX_TERM_CHARS);
export const tree = z.string().regex(/^[0-9a-f]{40,64}$/);

export const images = z
  .array(z.object({ mimeType: z.enum(IMAGE_TYPES), data: z.string().max(Math.ceil(MAX_IMAGE_BYTES / 3) * 4) }))
  .max(MOST_IMAGES);
export type Image = z.infer<typeof images>[number];

export const comments: z.ZodType<LineComment[], LineComment[]> = z
  .array(z.object({ path, side: z.enum(['old', 'new']), line: seq, code: text, text }))
  .max(1000);

const size = z.object({ cols: z.int().min(1).max(MOST_COLUMNS), rows: z.int().min(1).max(MOST_ROWS) });
const colour = z.string().regex(/^#[0-9a-f]{6}$/);

export const viewMessage: z.ZodType<ViewMessage, ViewMessage> = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['watch', 'resize']), id, size }),
  z.object({ kind: z.enum(['unwatch', 'drawn']), id }),
  z.object({ kind: z.literal('colours'), id, colours: z.object({ foreground: colour, background: colour }) }),
  z.object({ kind: z.literal('input'), id, data: z.string(), binary: z.boolean().optional() }),
]);

export const panesSchema = z.object({
  sidebar: z.boolean().catch(true),
  sidebarWidth: z.number().catch(264),
  changes: z.boolean().catch(false),
  changesWidth: z.number().catch(520),
  terminalHeight: z.number().catch(260),
  split: z.boolean().catch(false),
});
export type Panes = z.infer<typeof panesSchema>;

const lineSpan = z.object({ start: z.int().min(1), count: z.int().min(0) });
export const hunk = z.object({ old: lineSpan, new: lineSpan });

export const comparedFile = z.object({
  sessionId: id,
  from: tree,
  to: tree,
  converted: z.boolean().optional(),
  path,
  oldPath: path.optional(),
});

export const viewedFiles = z.record(path, id);
