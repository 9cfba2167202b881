export interface Repo {
  /** The real path, which is also the repository's identity. */
  path: string;
  name: string;
  /** Found under a root, added by itself, or made by Gatehouse for the demo. */
  origin: 'root' | 'added' | 'demo';
  /** Absent until git has been asked. */
  status?: RepoStatus;
}

export type RepoStatus =
  | { kind: 'git'; branch: string; changedFiles: number }
  | { kind: 'plain' }
  | { kind: 'missing' }
  | { kind: 'unreadable'; message: string };
