export const SCROLLBACK_LINES = 5000;
export const MOST_COLUMNS = 1000;
export const MOST_ROWS = 500;

export interface TerminalSize {
  cols: number;
  rows: number;
}

/** Each as `#rrggbb`. Programs ask for them to choose a light or a dark scheme. */
export interface TerminalColours {
  foreground: string;
  background: string;
}

export interface TerminalTab {
  id: string;
  /** The name that the tab was given, or else its shell's. */
  name: string;
  /** What runs in the foreground. A shell at its prompt has nothing. */
  command?: string;
  /** Set once its program has ended. After a signal it is 128 plus the signal's number, as in a shell. */
  exitCode?: number;
}

/** One session's terminal. It has at least one tab. */
export interface TerminalPanel {
  sessionId: string;
  tabs: TerminalTab[];
  selectedId: string;
  hidden: boolean;
}

/** What the page says about the one tab that it draws. */
export type ViewMessage =
  | { kind: 'watch'; id: string; size: TerminalSize }
  | { kind: 'unwatch'; id: string }
  /** The last output has been drawn, so more may come. */
  | { kind: 'drawn'; id: string }
  | { kind: 'resize'; id: string; size: TerminalSize }
  | { kind: 'colours'; id: string; colours: TerminalColours }
  /** In `binary` data, each character is one byte. */
  | { kind: 'input'; id: string; data: string; binary?: boolean };

export interface TerminalOutput {
  kind: 'output';
  id: string;
  data: string;
}
