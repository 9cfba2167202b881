import { actionInWords, type ToolCall } from '../../../shared/action.ts';
import type { Problem } from '../../../shared/problem.ts';
import { NO_USAGE } from '../../../shared/session.ts';
import type { NoticeItem, ToolItem, TurnItem } from '../../../shared/transcript.ts';
import type { Batch, Entry } from './history.ts';

export const BATCH_ENTRIES = 50;
/** A batch ends with the entry that takes it past this. */
const BATCH_CHARS = 256_000;
/** A call holds back what follows it until its result is known, but no more than this. */
const MOST_HELD = 1000;

type ToolEntry = Omit<ToolItem, 'seq'>;

function sizeOf(entry: Entry): number {
  if (entry.kind === 'tool') return actionInWords(entry.call.action, true).length + (entry.output?.length ?? 0);
  if (entry.kind === 'notice') return entry.detail?.length ?? 0;
  return entry.kind === 'turn' ? 0 : entry.text.length;
}

/** Collects what a saved conversation says, joins calls with their results, and gives it out in batches. */
export class Conversation {
  readonly #held: Entry[] = [];
  readonly #open = new Map<string, ToolEntry>();
  #batch: Batch = { entries: [], skipped: 0 };
  #batchChars = 0;
  #now: number;
  /** `answered` is true while the agent's words are the last thing in it. */
  #turn?: { began: number; last: number; worked: boolean; answered: boolean; failed?: boolean };

  constructor(startedAt: number) {
    this.#now = startedAt;
  }

  /** Sets the time of what follows. Without one, the last time stands. */
  setTime(time: number | null | undefined): void {
    if (time) this.#now = time;
  }

  skip(lines = 1): void {
    this.#batch.skipped += lines;
  }

  /** A prompt ends the turn before it, unless it was sent into that turn. */
  prompt(text: string, { images = 0, midTurn = false } = {}): void {
    if (text.trim() === '' && images === 0) return;
    if (!midTurn) this.endTurn();
    this.#turn ??= { began: this.#now, last: this.#now, worked: false, answered: false };
    this.#held.push({ kind: 'prompt', at: this.#now, text, delivery: 'taken', ...(images > 0 && { images }) });
  }

  say(kind: 'reply' | 'thinking', text: string | null | undefined): void {
    if (!text?.trim()) return;
    this.#work(kind === 'reply');
    this.#held.push({ kind, at: this.#now, text, streaming: false });
  }

  startCall(call: ToolCall): void {
    if (this.#open.has(call.id)) return;
    const entry: ToolEntry = { kind: 'tool', at: this.#now, call, status: 'running' };
    this.#work(false);
    this.#open.set(call.id, entry);
    this.#held.push(entry);
  }

  /** Returns the call, if it was open. */
  endCall(id: string, status: ToolItem['status'], output: string | null | undefined): ToolCall | undefined {
    const entry = this.#open.get(id);
    if (!entry) return undefined;
    this.#open.delete(id);
    entry.status = status;
    if (output) entry.output = output;
    if (this.#turn) this.#turn.last = this.#now;
    return entry.call;
  }

  notice(level: NoticeItem['level'], problem: Problem): void {
    this.#held.push({ kind: 'notice', at: this.#now, level, ...problem });
  }

  /** One that follows the agent's last words stands between two turns. */
  compacted({ midTurn = false } = {}): void {
    if (!midTurn && this.#turn?.answered) this.endTurn();
    this.notice('info', { message: 'The conversation was compacted.' });
  }

  fail(detail: string): void {
    this.#work(false);
    if (this.#turn) this.#turn.failed = true;
    this.notice('error', { message: 'The agent could not finish this turn.', detail });
  }

  /** Without an outcome, the turn is judged by its last entry, and one in which the agent did nothing has no end. */
  endTurn(outcome?: TurnItem['outcome']): void {
    for (const id of this.#open.keys()) this.endCall(id, 'cancelled', undefined);
    const turn = this.#turn;
    this.#turn = undefined;
    if (!turn || !(outcome ?? turn.worked)) return;
    const at = outcome ? Math.max(turn.last, this.#now) : turn.last;
    this.#held.push({
      kind: 'turn',
      at,
      outcome: outcome ?? (turn.answered ? 'completed' : turn.failed ? 'failed' : 'interrupted'),
      durationMs: Math.max(0, at - turn.began),
      usage: NO_USAGE,
    });
  }

  /** The batches that are full. */
  *batches(): Generator<Batch> {
    for (let entry = this.#held[0]; entry; entry = this.#held[0]) {
      if (entry.kind === 'tool' && entry.status === 'running') {
        if (this.#held.length <= MOST_HELD) return;
        this.endCall(entry.call.id, 'cancelled', undefined);
      }
      this.#held.shift();
      this.#batch.entries.push(entry);
      this.#batchChars += sizeOf(entry);
      if (this.#batch.entries.length >= BATCH_ENTRIES || this.#batchChars >= BATCH_CHARS) yield this.#takeBatch();
    }
  }

  /** All that is left. */
  *finish(): Generator<Batch> {
    this.endTurn();
    yield* this.batches();
    if (this.#batch.entries.length > 0 || this.#batch.skipped > 0) yield this.#takeBatch();
  }

  #work(answered: boolean): void {
    this.#turn = { began: this.#now, ...this.#turn, last: this.#now, worked: true, answered };
  }

  #takeBatch(): Batch {
    const batch = this.#batch;
    this.#batch = { entries: [], skipped: 0 };
    this.#batchChars = 0;
    return batch;
  }
}
