import type { CopilotSession } from '@github/copilot-sdk';
import { constants, open } from 'node:fs/promises';
import type { BackgroundTask } from '../../../shared/progress.ts';
import type { Log } from '../../common/log.ts';
import { Serial } from '../../common/serial.ts';
import type { AgentEvent, BackgroundControl } from '../adapter.ts';
import { todoStatus } from '../todos.ts';

/** Copilot does not report the end of a detached command. */
const POLL_MS = 2000;
const OUTPUT_BYTES = 8192;
const LEFT_RUNNING =
  /<command (?:started in (?:detached )?background with shellId: ([^\s>]+)>|with shellId: (\S+) is still running)/;

interface Parts {
  session: Promise<Pick<CopilotSession, 'rpc'>>;
  emit: (event: AgentEvent) => void;
  log: Log;
}

/** A detached command writes to a file, in a folder where commands could put a link or a pipe in its place. */
async function endOfLog(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const position = Math.max(0, (await file.stat()).size - OUTPUT_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(OUTPUT_BYTES), position });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Copilot only says that its to-do list or its tasks have changed. This asks it what they are. */
export class SideWork implements BackgroundControl {
  readonly #parts: Parts;
  readonly #serial = new Serial();
  /** The call that left each shell running. */
  readonly #shellCalls = new Map<string, string>();
  readonly #subagents = new Set<string>();
  readonly #failed = new Set<string>();
  /** A shell can be listed as completed before its exit code is told. */
  readonly #ended = new Map<string, { id: string; output?: string }>();
  #readDue = false;
  #poll?: NodeJS.Timeout;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Copilot's turn would not end before its shells do, and a server never does. */
  get onlyShellsRun(): boolean {
    return this.#shellCalls.size > 0 && this.#subagents.size === 0;
  }

  /** True if the result of this call says that its command goes on. */
  outlasts(callId: string, result: string): boolean {
    const [, started, stillRunning] = LEFT_RUNNING.exec(result.slice(-1000)) ?? [];
    const shellId = started ?? stillRunning;
    if (shellId === undefined) return false;
    this.#shellCalls.set(shellId, callId);
    this.#ended.delete(shellId);
    this.tasksChanged();
    return true;
  }

  subagentAtWork(id: string, atWork: boolean): void {
    if (atWork) this.#subagents.add(id);
    else this.#subagents.delete(id);
    this.#read();
  }

  shellEnded(id: string, exitCode: number | undefined): void {
    const ended = this.#ended.get(id);
    this.#ended.delete(id);
    if (exitCode && ended) this.#parts.emit({ type: 'background-end', ...ended, outcome: 'failed' });
    if (exitCode && this.#shellCalls.has(id)) this.#failed.add(id);
    this.tasksChanged();
  }

  tasksChanged(): void {
    if (this.#shellCalls.size + this.#subagents.size > 0) this.#read();
  }

  todosChanged(callId: string | undefined): void {
    this.#ask('to-do list', async ({ plan }) => {
      const { rows } = await plan.readSqlTodos();
      const todos = rows.map(({ id, title, status }) => ({ text: title ?? id ?? '', status: todoStatus(status) }));
      this.#parts.emit({ type: 'todos', todos, callId });
    });
  }

  async output(id: string): Promise<string> {
    const { tasks } = (await this.#parts.session).rpc;
    const task = (await tasks.list()).tasks.find((each) => each.id === id);
    if (task?.type === 'shell' && task.logPath) return endOfLog(task.logPath);
    const { progress } = await tasks.getProgress({ id });
    return progress?.type === 'shell' ? progress.recentOutput : '';
  }

  async stop(id: string): Promise<void> {
    await (await this.#parts.session).rpc.tasks.cancel({ id });
    this.#read();
  }

  #read(): void {
    if (this.#readDue) return;
    this.#readDue = true;
    this.#ask('tasks', async ({ tasks }) => {
      this.#readDue = false;
      clearTimeout(this.#poll);
      const shells = [...this.#shellCalls];
      await tasks.refresh();
      const all = (await tasks.list()).tasks.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
      for (const [id, callId] of shells) {
        const status = all.find((task) => task.id === id)?.status ?? 'completed';
        if (status !== 'running' && status !== 'idle') await this.#endShell(id, callId, status);
      }
      const running = all.flatMap((task): Omit<BackgroundTask, 'since'>[] => {
        const { id, description } = task;
        if (task.type === 'shell')
          return this.#shellCalls.has(id) ? [{ id, kind: 'command', label: task.command }] : [];
        const isAtWork = task.type === 'agent' && task.status === 'running' && task.executionMode === 'background';
        return isAtWork ? [{ id, kind: 'subagent', label: description }] : [];
      });
      this.#parts.emit({ type: 'background', tasks: running });
      if (running.length > 0) this.#poll = setTimeout(() => this.#read(), POLL_MS).unref();
    });
  }

  async #endShell(id: string, callId: string, status: string): Promise<void> {
    const output = await this.output(id).catch(() => undefined);
    const failed = this.#failed.delete(id) || status === 'failed';
    this.#shellCalls.delete(id);
    const outcome = status === 'cancelled' ? 'cancelled' : failed ? 'failed' : 'done';
    if (outcome === 'done') this.#ended.set(id, { id: callId, output });
    this.#parts.emit({ type: 'background-end', id: callId, outcome, output });
  }

  #ask(what: string, work: (rpc: CopilotSession['rpc']) => Promise<void>): void {
    const { session, log } = this.#parts;
    this.#serial
      .run(async () => work((await session).rpc))
      .catch((error) => log.debug(`Copilot did not give its ${what}`, error));
  }
}
