import type {
  NoticeItem,
  PromptItem,
  ReplyItem,
  ThinkingItem,
  ToolItem,
  TurnItem,
} from '../../../shared/transcript.ts';
import type { AgentEnvironment } from '../adapter.ts';

/** A conversation that an agent's CLI has saved. */
export interface OutsideSession {
  /** The CLI's own id. */
  id: string;
  /** Its name, or else the first line of its first prompt. */
  title: string;
  /** The folder as the CLI recorded it. */
  folder: string;
  startedAt: number;
  updatedAt: number;
  branch?: string;
  /** True when a live process had it open as the list was made. That can be one of Gatehouse's own. */
  running: boolean;
  /** Where the CLI keeps it. Never take this from the window. */
  file?: string;
}

type Unnumbered<Item> = Item extends unknown ? Omit<Item, 'seq'> : never;

/** A finished item of a transcript. A call has no decision, and a turn has no usage. */
export type Entry = Unnumbered<PromptItem | ReplyItem | ThinkingItem | ToolItem | NoticeItem | TurnItem>;

export interface Batch {
  entries: Entry[];
  /** How many damaged, unknown or oversized lines were left out since the last batch. */
  skipped: number;
}

/** The conversations that one CLI has saved. Their files are only read. Expected failures reject with a ProblemError. */
export interface History {
  /** Those begun in this very folder, the most recently used first, without sub-agents' and empty ones. */
  list(environment: AgentEnvironment, folder: string): Promise<OutsideSession[]>;
  /** The conversation from its start. Leaving the loop early closes what was opened. */
  read(environment: AgentEnvironment, session: OutsideSession): AsyncIterable<Batch>;
}
