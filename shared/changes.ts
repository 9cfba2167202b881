import type { Problem } from './problem.ts';

export const MAX_CHECKPOINT_FILE_BYTES = 100 * 2 ** 20;
export const MAX_DIFF_FILE_BYTES = 10 * 2 ** 20;

/** Two states of a working tree, as ids of snapshots. */
export interface Range {
  from: string;
  to: string;
  /** True when they hold the files as git would commit them, after its filters and its conversion of line ends. */
  converted?: boolean;
}

/** Besides these, a checkpoint's id names the view of its turn. */
export const WHOLE_VIEWS = ['session', 'uncommitted', 'branch'] as const;
export type WholeView = (typeof WHOLE_VIEWS)[number];

/** Lines count from 1. A span of no lines lies before its `start`. */
export interface LineSpan {
  start: number;
  count: number;
}

export interface Hunk {
  old: LineSpan;
  new: LineSpan;
}

/** What one turn, or one restore, did to the working tree. */
export interface Checkpoint {
  id: string;
  kind: 'turn' | 'restore';
  label: string;
  at: number;
  before: string;
  /** Absent until the turn has ended, and if the app died first. */
  after?: string;
  files?: number;
  /** The transcript's message that began the turn. */
  promptItem?: number;
  /** The commit that was checked out as the turn ended. */
  head?: string;
  /** The transcript's item that ends the turn. */
  endItem?: number;
  /** Set on a restore that reverted part of a review. `label` is then the file's path. */
  reverted?: 'file' | 'hunk';
  /** The branch on which the turn began. */
  branch?: string;
  /** The repository's store that holds its snapshots. The first release's have none. */
  store?: string;
  /** A blob that lists the files which changed during the turn, but not by its calls. */
  byOthers?: string;
  /** The checkout that it was taken in, while the session works in another. */
  elsewhere?: string;
}

/** `turn` takes back one checkpoint's own changes. `since` goes back to the moment before it. */
export const REACHES = ['turn', 'since'] as const;
export type Reach = (typeof REACHES)[number];

/** `merged` keeps later changes, and `conflict` cannot. `doubtful` may not be the turn's. `blocked` cannot be chosen. */
export type RestoreStatus = 'clean' | 'merged' | 'conflict' | 'doubtful' | 'blocked';

export const isChosenByDefault = ({ status }: RestoredFile): boolean => status === 'clean' || status === 'merged';

/** `change` is what the restore would do to it. */
export interface RestoredFile extends Omit<ChangedFile, 'lines'> {
  status: RestoreStatus;
  note?: string;
}

export interface RestorePreview {
  files: RestoredFile[];
  /** The restore goes ahead only if this still holds. */
  fingerprint: string;
  /** What has changed since the turn. */
  later: Range;
  /** Set if the turn began on another branch than the present one. */
  formerBranch?: string;
}

export interface ChangedFile {
  path: string;
  /** Where a renamed file was. */
  oldPath?: string;
  change: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Absent for a binary file, and for one too large to compare. */
  lines?: { added: number; removed: number };
}

export interface ReviewFile extends ChangedFile {
  /** The ids of its content before and after. All zeros where it is absent. */
  ids: [from: string, to: string];
  /** Its git mode afterwards. */
  mode: string;
}

export interface Comparison extends Range {
  /** The view that was drawn. */
  view: string;
  files: ReviewFile[];
  /** What the view leaves out, or is compared with. */
  note?: string;
}

/** `note` stands in for lines that cannot be shown, or says what else changed. */
export interface FileDiff {
  hunks: string;
  note?: string;
  /** As `data:` addresses. */
  images?: { before?: string; after?: string };
}

export interface LineComment {
  path: string;
  side: 'old' | 'new';
  line: number;
  code: string;
  text: string;
}

/** Where a folder's work stands in git. */
export interface BranchStatus {
  /** Absent on a detached HEAD. */
  branch?: string;
  uncommitted: { path: string; status: string }[];
  lastSubject: string;
  lastBody: string;
  hasRemote: boolean;
  hasGh: boolean;
}

export interface CommitFile {
  path: string;
  change: 'added' | 'modified' | 'deleted';
  note?: string;
}

/** What a commit of everything would change. */
export interface CommitPreview {
  branch?: string;
  files: CommitFile[];
  /** It concludes a merge, so no file can be left out. */
  whole: boolean;
  warnings: Problem[];
  fingerprint: string;
}

/** One hunk of an uncommitted file, between the versions with these ids. */
export interface CommitPart {
  path: string;
  ids: [from: string, to: string];
  hunk: Hunk;
}

export interface CommitOutcome {
  /** The commit's short id. */
  id: string;
  warnings: Problem[];
}

/** What Pull or Update from base did. `from` is a name that `git merge` takes. */
export type UpdateOutcome = MergeOutcome & { from: string };

/** What a clean-up after a merge would do. */
export interface CleanUpPlan {
  /** Absent for a session that works in place. */
  worktree?: { path: string; branch: string; leftovers: Leftovers; deletesBranch: boolean };
  /** How many sessions are archived. */
  sessions: number;
}

export type MergeOutcome =
  { kind: 'merged'; commits: number; warnings: Problem[] } | { kind: 'conflicts'; files: string[] };

export interface Worktree {
  path: string;
  repoPath: string;
  branch: string;
  base: string;
  /** Given to its commands as `PORT`. Absent until one has needed it. */
  port?: number;
  /** The person or an agent made it. */
  found?: boolean;
  /** Its branch is not Gatehouse's, and so is never deleted with it. */
  keepsBranch?: boolean;
  /** From its making until its set-up has succeeded or been skipped. */
  needsSetUp?: boolean;
  /** Set if it holds someone else's pull request. `head` is the commit that was checked out. */
  foreign?: { number: number; author: string; head: string };
}

/** What is in a worktree and nowhere else. */
export interface Leftovers {
  uncommitted: string[];
  /** Commits of its branch that the base lacks. */
  unmerged: string[];
  ignored: string[];
  /** Commits that no branch keeps, and those that only its submodules have. */
  lost: string[];
  /** Removal goes ahead only if this still holds. */
  fingerprint: string;
}

export const OPENERS = ['editor', 'terminal', 'files'] as const;
export type Opener = (typeof OPENERS)[number];
