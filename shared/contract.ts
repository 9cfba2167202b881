import { z } from 'zod';
import type { AgentStatus, SlashCommand } from './agent.ts';
import type { AuditEntry, AuditRow } from './audit.ts';
import {
  type Checkpoint,
  type CleanUpPlan,
  type CommitOutcome,
  type CommitPreview,
  type Comparison,
  type FileDiff,
  type Leftovers,
  type LineComment,
  type MergeOutcome,
  OPENERS,
  REACHES,
  type RestorePreview,
  type BranchStatus,
  type UpdateOutcome,
  type Worktree,
} from './changes.ts';
import { conversationCalls } from './calls/conversation.ts';
import { outsideSessionCalls } from './calls/outside-sessions.ts';
import { returns, type Signature } from './calls/signature.ts';
import { systemCalls } from './calls/system.ts';
import type { CommandId } from './commands.ts';
import {
  answer,
  auditFilter,
  comments,
  comparedFile,
  hunk,
  id,
  images,
  launchRequest,
  nothing,
  type Panes,
  panesSchema,
  path,
  rule,
  seq,
  term,
  text,
  tree,
  undoRequest,
  type View,
  viewedFiles,
  viewSchema,
} from './inputs.ts';
import type { LaunchOutcome } from './launch.ts';
import { FEED_PACE_MS, MAX_TITLE_CHARS } from './limits.ts';
import type { Problem } from './problem.ts';
import type { Repo } from './repo.ts';
import type { PendingRequest } from './request.ts';
import type { RulePreview, RuleSuggestion } from './rule-advice.ts';
import type { Explanation, ImportableRule, ListedRule } from './rules.ts';
import type { BoundaryListing, SandboxStatus } from './sandbox.ts';
import type { SearchPage } from './search.ts';
import { MODES, type Session, type UsageRow } from './session.ts';
import type { SettingsState } from './settings.ts';
import { DESTINATIONS, type OutboxRecord, type SharingStatus } from './sharing.ts';
import { type Drafted, MERGE_METHODS, type PullRequest, SYNCS } from './ship.ts';
import {
  COMMAND_KINDS,
  type CommandOutcome,
  type PullChoice,
  type RepoSetup,
  type TaskOptions,
  type Workplace,
} from './task.ts';
import type { TerminalPanel } from './terminal.ts';
import type { Item } from './transcript.ts';

export interface Snapshot {
  platform: string;
  version: string;
  home: string;
  view: View;
  panes: Panes;
  repos: Repo[];
  worktrees: Worktree[];
  scanning: boolean;
  sessions: Session[];
  requests: PendingRequest[];
  agents: AgentStatus[];
  sandbox: SandboxStatus;
  /** Set from a new profile's start until its first launch. It is `made` once the sandbox has been preselected. */
  sandboxOffer?: 'pending' | 'made';
  settings: SettingsState;
  sharing: SharingStatus;
  terminals: TerminalPanel[];
  /** Whether one is in use. The terminal's support for it is too slow to leave on. */
  screenReader: boolean;
  /** Why nothing can be stored. */
  storage?: Problem;
  /** What went wrong before the window could be told. */
  problems: Problem[];
}

/** Every call that the window can make. Main checks each input against its schema. */
export const contract = {
  /** A `Snapshot` as JSON. The bridge would copy thousands of objects one property at a time. */
  snapshot: returns<string>().given(nothing),
  saveView: returns().given(viewSchema),
  savePanes: returns().given(panesSchema),
  openLink: returns().given(z.url({ protocol: /^https?$/ })),
  copyText: returns().given(z.string()),

  chooseFolders: returns().given(nothing),
  addFolders: returns().given(z.array(path).max(1000)),
  removeRepo: returns().given(path),
  refreshRepos: returns().given(z.array(path).max(1000)),
  rescan: returns().given(nothing),
  /** The window is on screen, so work in the background no longer delays it. */
  drawn: returns().given(nothing),
  detectAgents: returns().given(nothing),

  launch: returns<LaunchOutcome>().given(launchRequest),
  ...conversationCalls,
  launchDemo: returns<LaunchOutcome>().given(nothing),
  /** In a `literal` message, the agent's CLI expands no `@file`. */
  send: returns().given(
    z.object({ sessionId: id, text: text.min(1), images: images.optional(), literal: z.boolean().optional() }),
  ),
  changeMode: returns().given(z.object({ sessionId: id, mode: z.enum(MODES) })),
  changeModel: returns().given(z.object({ sessionId: id, model: id })),
  interrupt: returns().given(id),
  stop: returns().given(id),
  /** The end of a background task's output. Nothing once the task has ended. */
  taskOutput: returns<string | undefined>().given(z.object({ sessionId: id, taskId: id })),
  stopTask: returns().given(z.object({ sessionId: id, taskId: id })),
  restartNow: returns().given(id),
  continueAfterLimit: returns().given(z.object({ sessionId: id, on: z.boolean() })),
  resumeAll: returns().given(nothing),
  leaveStopped: returns().given(nothing),
  saveDraft: returns().given(z.object({ sessionId: id, text })),
  /** Starts `items` pushes for this session alone, and returns its last page. */
  watch: returns<{ items: Item[]; draft: string; comments: LineComment[] }>().given(id),
  setPace: returns().given(z.number().min(FEED_PACE_MS.least).max(FEED_PACE_MS.most)),
  unwatch: returns().given(id),
  loadItems: returns<Item[]>().given(z.object({ sessionId: id, from: seq })),
  loadWholeItem: returns<Item>().given(z.object({ sessionId: id, seq })),
  /** False when the request is not waiting. */
  answer: returns<boolean>().given(z.object({ requestId: id, answer })),

  /** Runs the self-test again, unless it has passed. */
  checkSandbox: returns<SandboxStatus>().given(nothing),
  /** A running agent is restarted for it, once it is idle. */
  changeSandbox: returns().given(z.object({ sessionId: id, on: z.boolean() })),
  /** The boundary that the session has, or would have with the sandbox on. */
  sandboxBoundary: returns<BoundaryListing>().given(id),
  /** Allows, from now on, the host or folder at `index` in an item's `blocked`. Nothing is run again. */
  allowBlocked: returns().given(z.object({ sessionId: id, seq, index: seq })),

  /** Opens a shell in the session's folder, and shows it. */
  openTerminalTab: returns<string>().given(id),
  showTerminalTab: returns().given(id),
  closeTerminalTab: returns().given(id),
  /** Takes a session's terminal off the screen. What runs in it goes on. */
  hideTerminal: returns().given(id),

  markSeen: returns().given(id),
  renameSession: returns().given(z.object({ sessionId: id, title: z.string().trim().min(1).max(MAX_TITLE_CHARS) })),
  archiveSession: returns().given(z.object({ sessionId: id, archived: z.boolean() })),
  deleteSession: returns().given(id),
  /** Asks where to save, and returns that place. */
  exportSession: returns<string | undefined>().given(id),
  search: returns<SearchPage>().given(z.object({ term, before: seq.optional() })),
  findInSession: returns<number[]>().given(z.object({ sessionId: id, term })),
  completeFile: returns<string[]>().given(z.object({ sessionId: id, typed: z.string().max(4096) })),
  slashCommands: returns<SlashCommand[]>().given(id),
  recentPrompts: returns<string[]>().given(nothing),
  usageSince: returns<UsageRow[]>().given(z.number()),

  /** What has been typed into the form for a task, and not started. */
  taskDraft: returns<string>().given(nothing),
  saveTaskDraft: returns().given(text),
  taskOptions: returns<TaskOptions>().given(path),
  fetchBranches: returns().given(path),
  createWorktree: returns<Workplace>().given(
    z.object({ repoPath: path, base: path, branch: id, fetch: z.boolean().default(false) }),
  ),
  checkOutBranch: returns<Workplace>().given(
    z.object({ repoPath: path, name: path, remote: id.optional(), fetch: z.boolean() }),
  ),
  openPulls: returns<PullChoice[]>().given(path),
  checkOutPull: returns<Workplace>().given(z.object({ repoPath: path, number: z.int().min(1) })),
  /** Given a `checkout`, the proposals come from its files. */
  repoSetup: returns<RepoSetup>().given(
    z.object({ repoPath: path, checkout: path.optional(), subfolder: path.optional() }),
  ),
  changeRepoSetup: returns().given(
    z.object({
      repoPath: path,
      subfolder: path.optional(),
      commands: z.partialRecord(z.enum(COMMAND_KINDS), z.string().max(20_000)),
      copied: z.array(path).max(1000).optional(),
    }),
  ),
  /** `trust` is the fingerprint of the question that the person has agreed to. */
  runCommand: returns<CommandOutcome>().given(
    z.object({ sessionId: id, kind: z.enum(COMMAND_KINDS), trust: id.optional(), anotherPort: z.boolean().optional() }),
  ),
  /** Sends the task that waits. With `tell`, the agent is also given the failure to mend. */
  skipSetUp: returns().given(z.object({ sessionId: id, tell: z.boolean() })),
  worktreeLeftovers: returns<Leftovers>().given(path),
  removeWorktree: returns().given(z.object({ path, fingerprint: id })),

  checkpoints: returns<Checkpoint[]>().given(id),
  /** Without a `view`: this session's changes or, if it has none, the uncommitted ones. */
  changes: returns<Comparison>().given(z.object({ sessionId: id, view: id.optional() })),
  fileDiff: returns<FileDiff>().given(comparedFile),
  /** The file at the end of the range, for showing more context. */
  fileText: returns<string>().given(comparedFile),
  /** Without a `hunk`, the whole file. */
  revert: returns().given(comparedFile.extend({ hunk: hunk.optional() })),
  /** For each path, the version that the person has marked as viewed. */
  viewedFiles: returns<Record<string, string>>().given(id),
  saveViewedFiles: returns().given(z.object({ sessionId: id, viewed: viewedFiles })),
  saveComments: returns().given(z.object({ sessionId: id, comments })),
  previewUndo: returns<RestorePreview>().given(z.object({ sessionId: id, checkpointId: id, reach: z.enum(REACHES) })),
  undo: returns().given(undoRequest.extend({ sessionId: id })),
  /** In bytes. */
  checkpointsSize: returns<number>().given(nothing),
  /** Those of every session that is not running. */
  removeCheckpoints: returns().given(nothing),
  branchStatus: returns<BranchStatus>().given(id),
  trustFilters: returns().given(z.object({ gitFolder: path, fingerprint: id })),
  previewCommit: returns<CommitPreview>().given(id),
  /** `fingerprint` is the preview's, and `paths` are among its files. */
  commit: returns<CommitOutcome>().given(
    z.object({
      sessionId: id,
      message: z.string().trim().min(1).max(20_000),
      fingerprint: id,
      paths: z.array(path),
      part: z.object({ path, ids: z.tuple([tree, tree]), hunk }).optional(),
    }),
  ),
  push: returns<string>().given(id),
  merge: returns<MergeOutcome>().given(id),
  pullRequest: returns<string>().given(
    z.object({ sessionId: id, title: z.string().trim().min(1).max(256), body: text, draft: z.boolean().optional() }),
  ),
  /** The names of the git hooks that this step can run. */
  hooks: returns<string[]>().given(z.object({ sessionId: id, step: z.enum([...SYNCS, 'commit', 'merge']) })),
  fetch: returns().given(id),
  /** Merges the branch's remote commits, or its base, into the session's folder. */
  update: returns<UpdateOutcome>().given(z.object({ sessionId: id, from: z.enum(['remote', 'base']) })),
  /** Asks the agent to merge `with` and resolve the conflicts. Without it, to resolve those that are in its folder. */
  handOverConflict: returns().given(z.object({ sessionId: id, with: path.optional(), files: z.array(path) })),
  /** The name of the agent that would draft for this session, if one can. */
  drafter: returns<string | undefined>().given(id),
  draftCommit: returns<Drafted>().given(z.object({ sessionId: id, paths: z.array(path) })),
  draftPullRequest: returns<Drafted>().given(id),
  /** Brings `work` and `pull` up to date. A session that is `opened` is in use, so its pull request is followed. */
  refreshWork: returns().given(z.object({ sessionId: id, opened: z.boolean().optional() })),
  /** Asks GitHub now. If that fails, the last answer comes with the reason. */
  pullDetails: returns<{ pull?: PullRequest; problem?: Problem }>().given(id),
  /** Takes these checks and comments out of Needs you. With `send`, they go to the agent. */
  settlePullNews: returns().given(z.object({ sessionId: id, keys: z.array(path).max(5000), send: z.boolean() })),
  /** Only if `head` is still its last commit. False if GitHub has queued the merge. */
  mergePull: returns<boolean>().given(z.object({ sessionId: id, method: z.enum(MERGE_METHODS), head: tree })),
  planCleanUp: returns<CleanUpPlan>().given(id),
  /** `fingerprint` is that of the plan's leftovers. */
  cleanUp: returns().given(z.object({ sessionId: id, fingerprint: id.optional() })),
  /** `folder` is a repository's or a session's. `file` is relative to the top of its checkout, as in Changes. */
  openIn: returns().given(z.object({ opener: z.enum(OPENERS), folder: path, file: path.optional() })),

  /** A file that a reply names. It must lie in `folder`, after links. */
  openLinkedFile: returns().given(z.object({ folder: path, path, line: z.int().min(1).optional() })),

  listRules: returns<ListedRule[]>().given(nothing),
  addRules: returns().given(z.array(rule).max(10_000)),
  suggestRules: returns<RuleSuggestion[]>().given(nothing),
  previewRules: returns<RulePreview>().given(z.array(rule).min(1).max(10_000)),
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
  removeToken: returns().given(z.enum(DESTINATIONS)),
  testRelay: returns().given(nothing),
  deliverNow: returns().given(nothing),
  abandonBacklog: returns().given(z.enum(DESTINATIONS)),
  poisonedRecords: returns<OutboxRecord[]>().given(nothing),
  settlePoisoned: returns().given(z.object({ seq: seq.or(z.literal('all')), how: z.enum(['retry', 'discard']) })),

  changeSetting: returns().given(z.object({ key: z.array(id).min(1).max(4), value: z.json().optional() })),
  openSettingsFile: returns().given(nothing),
  ...outsideSessionCalls,
  ...systemCalls,
};

type Contract = typeof contract;
export type Method = keyof Contract;
export type Input<M extends Method> = z.output<Contract[M]['input']>;
export type Output<M extends Method> = Contract[M] extends Signature<unknown, infer Returned> ? Returned : never;

export type Handlers = { [M in Method]: (input: Input<M>) => Output<M> | Promise<Output<M>> };

/** Everything that main tells the window unasked. */
export type Push =
  | { kind: 'repos'; changed: Repo[]; removed: string[]; scanning: boolean }
  | { kind: 'session'; session: Session }
  | { kind: 'session-removed'; id: string }
  | { kind: 'worktrees'; worktrees: Worktree[] }
  | { kind: 'checkpoints'; sessionId: string }
  | { kind: 'command'; command: CommandId }
  | { kind: 'reveal'; requestId: string }
  | { kind: 'items'; sessionId: string; items: Item[] }
  | { kind: 'request-opened'; request: PendingRequest }
  | { kind: 'request-closed'; id: string }
  | { kind: 'agents'; agents: AgentStatus[] }
  | { kind: 'sandbox'; status: SandboxStatus }
  | { kind: 'sandbox-offer'; state: Snapshot['sandboxOffer'] }
  | { kind: 'settings'; settings: SettingsState }
  | { kind: 'terminals'; panels: TerminalPanel[] }
  | { kind: 'view'; view: View }
  | { kind: 'sharing'; status: SharingStatus }
  | { kind: 'storage'; problem?: Problem }
  | { kind: 'quitting' }
  | { kind: 'problem'; problem: Problem };
