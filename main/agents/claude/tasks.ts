import { z } from 'zod';
import type { BackgroundTask } from '../../../shared/progress.ts';
import type { AgentEvent, BackgroundControl } from '../adapter.ts';
import { maybeText, text } from '../schemas.ts';

const taskMessage = z.object({
  subtype: text,
  task_id: text,
  task_type: maybeText,
  tool_use_id: maybeText,
  description: maybeText,
  status: maybeText,
  summary: maybeText,
  is_backgrounded: z.boolean().nullish(),
  /** Claude Code's own housekeeping. */
  ambient: z.boolean().nullish(),
  patch: z.object({ is_backgrounded: z.boolean().nullish() }).optional(),
});
const taskOutput = z.object({ output: text });

interface Task extends Omit<BackgroundTask, 'since'> {
  callId?: string;
  inBackground: boolean;
  /** True once its call has returned without it. */
  detached?: boolean;
}

export type ControlRequest = (request: { subtype: string; [key: string]: unknown }) => Promise<unknown>;

/** Claude Code's tasks: its sub-agents, and the commands that outlast their call. */
export class Tasks implements BackgroundControl {
  readonly #emit: (event: AgentEvent) => void;
  readonly #request: ControlRequest;
  readonly #tasks = new Map<string, Task>();
  /** Sub-agents' names, by task id and by the id of the call that started them. */
  readonly #names = new Map<string, string>();

  constructor(emit: (event: AgentEvent) => void, request: ControlRequest) {
    this.#emit = emit;
    this.#request = request;
  }

  subagentName(id: string | null | undefined): string | undefined {
    return id ? (this.#names.get(id) ?? 'Sub-agent') : undefined;
  }

  /** Notes that a call has returned. True if its task goes on. */
  outlasts(callId: string): boolean {
    const task = [...this.#tasks.values()].find((each) => each.callId === callId);
    if (task?.inBackground) task.detached = true;
    return task?.inBackground ?? false;
  }

  follow(raw: unknown): void {
    const message = taskMessage.parse(raw);
    const { subtype, task_id: id, task_type: type, tool_use_id: callId, description } = message;
    const task = this.#tasks.get(id);
    if (subtype === 'task_started' && !message.ambient) {
      const kind = /agent|workflow|teammate/.test(type ?? '') ? 'subagent' : 'command';
      const label = description ?? (kind === 'subagent' ? 'Sub-agent' : 'Command');
      const inBackground = message.is_backgrounded !== false;
      this.#tasks.set(id, { id, kind, label, callId: callId ?? undefined, inBackground });
      if (kind === 'subagent') for (const key of [id, callId ?? id]) this.#names.set(key, label);
    } else if (task && subtype === 'task_updated') {
      task.inBackground ||= message.patch?.is_backgrounded === true;
    } else if (task && subtype === 'task_notification') {
      this.#tasks.delete(id);
      void this.#end(task, message);
    }
    this.#emit({ type: 'background', tasks: [...this.#tasks.values()].filter((each) => each.inBackground) });
  }

  async output(id: string): Promise<string> {
    return taskOutput.parse(await this.#request({ subtype: 'get_task_output', task_id: id })).output;
  }

  async stop(id: string): Promise<void> {
    await this.#request({ subtype: 'stop_task', task_id: id });
  }

  async #end({ id, kind, callId, detached }: Task, { status, summary }: z.infer<typeof taskMessage>): Promise<void> {
    if (!callId || !detached) return;
    const outcome = status === 'completed' ? 'done' : status === 'failed' ? 'failed' : 'cancelled';
    const printed = kind === 'command' ? await this.output(id).catch(() => undefined) : undefined;
    this.#emit({ type: 'background-end', id: callId, outcome, output: printed || summary || undefined });
  }
}
