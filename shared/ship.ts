// Where a session's work stands on its way from the working folder to a merged pull request.
import type { Problem } from './problem.ts';

export const GH_MISSING: Problem = {
  message: "This needs GitHub's CLI, which was not found.",
  hint: 'Install `gh`, and run `gh auth login`.',
  lasting: true,
};

export const NO_REMOTE: Problem = {
  message: 'This repository has no remote.',
  hint: 'Add one with `git remote add origin <url>`.',
  lasting: true,
};

export const NEEDS_BRANCH: Problem = {
  message: 'A pull request needs a branch of its own.',
  hint: 'Run `git switch -c <name>` in the terminal, or ask the agent to.',
};

/** A session's folder, as git last saw it. */
export interface Work {
  /** Absent on a detached HEAD. */
  branch?: string;
  base?: string;
  /** Against the base, with what is not committed yet. */
  diff: { files: number; added: number; removed: number };
  /** Counts of files. */
  uncommitted: number;
  conflicts: number;
  /** Commits that the base lacks. */
  commits: number;
  /** Commits that no remote has. Absent without a remote. */
  unpushed?: number;
  /** Some of its commits are on a remote, or it was checked out from a pull request. */
  published?: boolean;
  /** Commits of the base that the branch lacks, as of the last fetch. */
  behindBase: number;
  /** The branch's last commit while the base lacked it. Only this tells a merged branch from a new one. */
  tip?: string;
  merged?: boolean;
}

export type PullState = 'open' | 'draft' | 'merged' | 'closed';

export interface Check {
  /** Changes when the check runs again. */
  key: string;
  name: string;
  state: 'passed' | 'failed' | 'running' | 'skipped';
  summary?: string;
  url?: string;
}

export interface PullComment {
  key: string;
  author: string;
  body: string;
  at: number;
  url: string;
  /** As `src/cart.js:12`, for a comment on the diff. */
  place?: string;
  verdict?: 'approved' | 'changes';
  /** It is the person's own, or its thread is resolved, or it approves. */
  settled: boolean;
}

export const MERGE_METHODS = ['squash', 'merge', 'rebase'] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  state: PullState;
  base: string;
  head: string;
  /** The ids of its last commits. */
  commits: string[];
  review?: 'approved' | 'changes';
  conflicts: boolean;
  checks: Check[];
  comments: PullComment[];
  /** Those that the repository allows, the person's usual one first. */
  methods: MergeMethod[];
}

/** The little of a pull request that is kept with its session. */
export interface PullSummary extends Pick<PullRequest, 'number' | 'url' | 'state' | 'base' | 'review' | 'conflicts'> {
  /** The local branch. */
  branch?: string;
  checks: Record<'passed' | 'failed' | 'running', number>;
  /** Failed checks and comments that have been neither sent to the agent nor dismissed. */
  news?: { keys: string[]; words: string; since: number };
  /** Why this may be out of date. */
  stale?: string;
}

export type Stage = 'conflicts' | 'uncommitted' | 'merged' | 'unpushed' | 'in review' | 'pushed' | 'committed';

export const isOpen = (pull?: Pick<PullSummary, 'state'>): boolean => pull?.state === 'open' || pull?.state === 'draft';

/** The earliest step that some of the work has still to take. Nothing if there is no work. */
export function stageOf({ work, pull }: { work?: Work; pull?: PullSummary }): Stage | undefined {
  if (work?.conflicts) return 'conflicts';
  if (work?.uncommitted) return 'uncommitted';
  if (work ? work.merged : pull?.state === 'merged') return 'merged';
  if (work?.commits && work.unpushed) return 'unpushed';
  if (isOpen(pull)) return 'in review';
  if (!work?.commits) return undefined;
  return work.unpushed === undefined ? 'committed' : 'pushed';
}

export const SYNCS = ['push', 'pull', 'update'] as const;
/** `update` merges the base into the branch. */
export type Sync = (typeof SYNCS)[number];

/** Files that both sides changed. `with` is a name that `git merge` takes. */
export interface Conflict {
  with: string;
  files: string[];
}

export interface Drafted {
  title: string;
  body: string;
}
