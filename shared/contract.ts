import { z } from 'zod';
import type { AgentStatus } from './agent.ts';
import { type AuditEntry, type AuditFilter, type AuditRow, DECIDERS, OUTCOMES } from './audit.ts';
import type { LaunchOutcome, LaunchRequest } from './launch.ts';
import { MAX_PROMPT_CHARS } from './limits.ts';
import type { Problem } from './problem.ts';
import type { Repo } from './repo.ts';
import type { Answer, PendingRequest } from './request.ts';
import { type Explanation, type ImportableRule, type ListedRule, RULE_LISTS, type RuleRef } from './rules.ts';
import { MODES, type Session } from './session.ts';
import type { SettingsState } from './settings.ts';
import { DESTINATIONS, type OutboxRecord, type SharingStatus } from './sharing.ts';
import type { Item } from './transcript.ts';

const id = z.string().min(1).max(200);
const path = z.string().min(1).max(4096);
const seq = z.int().min(0);
const text = z.string().max(MAX_PROMPT_CHARS);
const nothing = z.undefined();

export const viewSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('home') }),
  z.object({ kind: z.literal('settings') }),
  z.object({ kind: z.literal('rules') }),
  z.object({ kind: z.literal('sharing') }),
  z.object({ kind: z.literal('audit'), sessionId: id.optional() }),
  z.object({ kind: z.literal('repo'), path }),
  z.object({ kind: z.literal('session'), id }),
]);
export type View = z.infer<typeof viewSchema>;

const launchRequest: z.ZodType<LaunchRequest, LaunchRequest> = z.object({
  target: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('new'),
      repoPath: path,
      agentId: id.optional(),
      model: id.optional(),
      mode: z.enum(MODES).optional(),
      prompt: text.optional(),
      continues: id.optional(),
    }),
    z.object({ kind: z.literal('resume'), sessionId: id }),
  ]),
  alongside: z.array(id).optional(),
  trust: id.optional(),
});

const answer: z.ZodType<Answer, Answer> = z.discriminatedUnion('kind', [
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

const rule: z.ZodType<RuleRef, RuleRef> = z.object({
  text,
  list: z.enum(RULE_LISTS),
  scope: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('all') }),
    z.object({ kind: z.literal('repo'), path }),
    z.object({ kind: z.literal('session'), sessionId: id }),
  ]),
});

const auditFilter: z.ZodType<AuditFilter, AuditFilter> = z
  .object({
    text: path,
    repoPath: path,
    agentId: id,
    sessionId: id,
    kind: z.enum(['launch', 'call', 'question']),
    outcome: z.enum(OUTCOMES),
    by: z.enum(DECIDERS),
    since: z.number(),
  })
  .partial();

export interface Snapshot {
  platform: string;
  version: string;
  home: string;
  view: View;
  repos: Repo[];
  scanning: boolean;
  sessions: Session[];
  requests: PendingRequest[];
  agents: AgentStatus[];
  settings: SettingsState;
  sharing: SharingStatus;
  /** Why nothing can be stored. */
  storage?: Problem;
  /** What went wrong before the window could be told. */
  problems: Problem[];
}

interface Signature<Schema, Returned> {
  input: Schema;
  /** Carries the type alone. */
  output?: Returned;
}

interface Returning<Returned> {
  given<Schema extends z.ZodType>(input: Schema): Signature<Schema, Returned>;
}

const returns = <Returned = void>(): Returning<Returned> => ({ given: (input) => ({ input }) });

/** Every call that the window can make. Main checks each input against its schema. */
export const contract = {
  snapshot: returns<Snapshot>().given(nothing),
  saveView: returns().given(viewSchema),
  openLink: returns().given(z.url({ protocol: /^https?$/ })),
  copyText: returns().given(z.string()),

  chooseFolders: returns().given(nothing),
  addFolders: returns().given(z.array(path).max(1000)),
  removeRepo: returns().given(path),
  refreshRepos: returns().given(z.array(path).max(1000)),
  rescan: returns().given(nothing),
  detectAgents: returns().given(nothing),

  launch: returns<LaunchOutcome>().given(launchRequest),
  launchDemo: returns<LaunchOutcome>().given(nothing),
  send: returns().given(z.object({ sessionId: id, text: text.min(1) })),
  interrupt: returns().given(id),
  stop: returns().given(id),
  restartNow: returns().given(id),
  continueAfterLimit: returns().given(z.object({ sessionId: id, on: z.boolean() })),
  resumeAll: returns().given(nothing),
  leaveStopped: returns().given(nothing),
  saveDraft: returns().given(z.object({ sessionId: id, text })),
  /** Starts `items` pushes for this session alone, and returns its last page. */
  watch: returns<{ items: Item[]; draft: string }>().given(id),
  unwatch: returns().given(id),
  loadItems: returns<Item[]>().given(z.object({ sessionId: id, from: seq })),
  loadWholeItem: returns<Item>().given(z.object({ sessionId: id, seq })),
  /** False when the request is not waiting. */
  answer: returns<boolean>().given(z.object({ requestId: id, answer })),

  listRules: returns<ListedRule[]>().given(nothing),
  addRules: returns().given(z.array(rule).max(10_000)),
  revokeRule: returns().given(rule),
  importableRules: returns<ImportableRule[]>().given(nothing),
  explain: returns<Explanation>().given(z.object({ command: text, repoPath: path, mode: z.enum(MODES) })),

  /** A page of the log, newest first. */
  auditRows: returns<AuditRow[]>().given(z.object({ filter: auditFilter, before: seq.optional() })),
  auditEntry: returns<AuditEntry | undefined>().given(id),
  /** Asks where to save. Returns nothing if the person cancels. */
  exportAudit: returns<{ file: string; count: number } | undefined>().given(
    z.object({ filter: auditFilter, format: z.enum(['csv', 'jsonl']) }),
  ),

  setToken: returns().given(z.object({ destination: z.enum(DESTINATIONS), token: path })),
  testRelay: returns().given(nothing),
  deliverNow: returns().given(nothing),
  abandonBacklog: returns().given(z.enum(DESTINATIONS)),
  poisonedRecords: returns<OutboxRecord[]>().given(nothing),
  settlePoisoned: returns().given(z.object({ seq, how: z.enum(['retry', 'discard']) })),

  changeSetting: returns().given(z.object({ key: z.array(id).min(1).max(4), value: z.json().optional() })),
  openSettingsFile: returns().given(nothing),
  /** Asks where to save, and returns that place. */
  exportDiagnostics: returns<string | undefined>().given(nothing),
};

type Contract = typeof contract;
export type Method = keyof Contract;
export type Input<M extends Method> = z.output<Contract[M]['input']>;
export type Output<M extends Method> = Contract[M] extends Signature<unknown, infer Returned> ? Returned : never;

/** Everything that main tells the window unasked. */
export type Push =
  | { kind: 'repos'; changed: Repo[]; removed: string[]; scanning: boolean }
  | { kind: 'session'; session: Session }
  | { kind: 'items'; sessionId: string; items: Item[] }
  | { kind: 'request-opened'; request: PendingRequest }
  | { kind: 'request-closed'; id: string }
  | { kind: 'agents'; agents: AgentStatus[] }
  | { kind: 'settings'; settings: SettingsState }
  | { kind: 'view'; view: View }
  | { kind: 'sharing'; status: SharingStatus }
  | { kind: 'storage'; problem?: Problem }
  | { kind: 'problem'; problem: Problem };
