import { z } from 'zod';
import type { BackgroundTask } from '../../../shared/progress.ts';
import { tail } from '../../../shared/text.ts';
import type { AgentEvent, BackgroundControl } from '../adapter.ts';
import { known, maybeText, text } from '../schemas.ts';
import type { OpenCalls } from './calls.ts';
import type { Rpc } from './rpc.ts';

const OUTPUT_CHARS = 8000;
const terminals = z.object({ data: known(z.object({ itemId: text, processId: text })), nextCursor: maybeText });

interface Parts {
  rpc: Pick<Rpc, 'call'>;
  open: OpenCalls;
  emit: (event: AgentEvent) => void;
}

/** The commands that have outlasted their turn, by item, and the sub-agents at work, by thread. */
export class Background implements BackgroundControl {
  readonly #parts: Parts;
  readonly #commands = new Map<string, { threadId: string; label: string }>();
  readonly #subagentTurns = new Map<string, string | undefined>();
  readonly #outputs = new Map<string, string>();
  readonly #stopped = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  turnStarted(threadId: string, turnId: string | undefined): void {
    if (threadId === this.#parts.open.mainThread) return;
    this.#subagentTurns.set(threadId, turnId);
    this.report();
  }

  turnEnded(threadId: string, leavesCommands: boolean): void {
    const { open, emit } = this.#parts;
    this.#subagentTurns.delete(threadId);
    for (const { id, action, subagent } of leavesCommands ? open.calls.values() : []) {
      if (action.kind !== 'shell' || subagent !== open.subagentOf(threadId)) continue;
      this.#commands.set(id, { threadId, label: action.command });
      emit({ type: 'tool-background', id });
    }
    this.report();
  }

  addOutput(id: string, delta: string): void {
    this.#outputs.set(id, tail((this.#outputs.get(id) ?? '') + delta, OUTPUT_CHARS));
  }

  /** True if the person stopped it. */
  callEnded(id: string): boolean {
    this.#outputs.delete(id);
    if (this.#commands.delete(id)) this.report();
    return this.#stopped.delete(id);
  }

  output(id: string): Promise<string> {
    return Promise.resolve(this.#outputs.get(id) ?? '');
  }

  async stop(id: string): Promise<void> {
    const { rpc } = this.#parts;
    const threadId = this.#commands.get(id)?.threadId;
    if (threadId === undefined) {
      await rpc.call('turn/interrupt', { threadId: id, turnId: this.#subagentTurns.get(id) });
      // An interrupt leaves commands running.
      await rpc.call('thread/backgroundTerminals/clean', { threadId: id });
      return;
    }
    this.#stopped.add(id);
    let cursor: string | null | undefined;
    do {
      const page = terminals.parse(await rpc.call('thread/backgroundTerminals/list', { threadId, cursor }));
      const processId = page.data.find(({ itemId }) => itemId === id)?.processId;
      if (processId !== undefined) await rpc.call('thread/backgroundTerminals/terminate', { threadId, processId });
      cursor = page.nextCursor;
    } while (cursor);
  }

  report(): void {
    const { open, emit } = this.#parts;
    const tasks: Omit<BackgroundTask, 'since'>[] = [];
    for (const [id, { label }] of this.#commands) tasks.push({ id, kind: 'command', label });
    for (const id of this.#subagentTurns.keys()) tasks.push({ id, kind: 'subagent', label: open.subagentOf(id) ?? '' });
    emit({ type: 'background', tasks });
  }
}
