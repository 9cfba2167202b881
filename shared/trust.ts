/** Something in a repository that an agent or git would run or obey, without asking. */
export interface StartupEntry {
  /** Relative to the repository. */
  file: string;
  label: string;
  content: string;
}

/** One version of a repository's git filters. */
export interface FilterAnswer {
  gitFolder: string;
  fingerprint: string;
}

export interface FilterQuestion extends FilterAnswer {
  folder: string;
  entries: StartupEntry[];
  /** An earlier version was trusted. */
  changed: boolean;
}
