// The !`command` lines of skills and slash commands, which Claude Code runs as it loads one, and not as tool calls.
import semver from 'semver';
import type { ToolCall } from '../../../shared/action.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { AgentEvent, AgentHost } from '../adapter.ts';

/** The oldest version that is known to send these lines to a hook. An older one accepts the hook and never calls it. */
const SUBMITTED_SINCE = '2.1.358';
/** No permission request follows this hook, so it has to wait for the person itself. A timer holds about 24 days. */
const WAIT_SECONDS = 20 * 24 * 60 * 60;
export const LEFT_TO_THE_MODEL = 'It has to be a tool call. Run it yourself, exactly as written, and use its output';

export const SHELL_LINE_EVENT = 'PreSkillShellCommand';
export const SHELL_LINE_HOOK = { hookCallbackIds: ['shell-line'], onFailure: 'block', timeout: WAIT_SECONDS };

export const submitsShellLines = (version: string | null | undefined): boolean =>
  semver.gte(semver.coerce(version) ?? '0.0.0', SUBMITTED_SINCE);

export const SHELL_LINES_OFF: Problem = {
  message: 'Shell lines in skills and slash commands are switched off, since this Claude Code would run them unasked.',
  hint: `Update it to ${SUBMITTED_SINCE} or later to use them.`,
};

const block = (reason: string): object => ({ decision: 'block', reason });

/** Takes each line to the gate, and ends its row, since Claude Code reports neither its start nor its end. */
export class ShellLines {
  readonly #host: AgentHost;
  readonly #sandboxed: boolean;
  readonly #running = new Set<string>();

  constructor(host: AgentHost, sandboxed: boolean) {
    this.#host = host;
    this.#sandboxed = sandboxed;
  }

  /** The hook's answer. */
  async decide(call: ToolCall, signal: AbortSignal): Promise<object> {
    // A line cannot carry the ticket that lets a command out of the sandbox. So that nobody is asked twice, one that
    // may need it is not asked about here.
    const verdict = await (this.#sandboxed ? this.#host.screen(call) : this.#host.approve(call, { signal }));
    if (verdict === 'ask') return block(`${LEFT_TO_THE_MODEL}: ${commandOf(call)}`);
    if (verdict.allow && !verdict.ticket) {
      this.#running.add(call.id);
      return {};
    }
    this.#host.emit({ type: 'tool-end', id: call.id, outcome: verdict.allow ? 'cancelled' : 'denied', ran: false });
    return block(verdict.allow ? `${LEFT_TO_THE_MODEL}: ${commandOf(call)}` : verdict.reason);
  }

  /** Ends the lines that are over by the time of this event. Their ids start with that of the call that loads them. */
  follow(event: AgentEvent): void {
    for (const id of this.#running) {
      const loaded = event.type === 'tool-end' && id.startsWith(`${event.id}:`);
      if (!loaded && event.type !== 'turn-end' && event.type !== 'idle') continue;
      this.#running.delete(id);
      // Nothing says that it ran: a hook of the user's, or the failure of another line, can have stopped it.
      this.#host.emit({ type: 'tool-end', id, outcome: 'done', ran: false });
    }
  }
}

const commandOf = ({ action }: ToolCall): string => (action.kind === 'shell' ? action.command : '');
