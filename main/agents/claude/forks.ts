import { z } from 'zod';
import type { ResumeState } from '../resume-state.ts';
import { maybeText, text } from '../schemas.ts';
import type { ControlChannel } from './channel.ts';
import { totalsOf } from './stream.ts';
import { commandLifecycle, resultMessage } from './wire.ts';

const entry = z.object({ uuid: text, parent_tool_use_id: maybeText });
const usageReply = z.object({
  session: z.object({ total_cost_usd: z.number(), model_usage: z.record(text, z.unknown()) }),
});

export function resumeArgs({ sessionId, fork }: ResumeState): string[] {
  if (!sessionId) return [];
  const cut = fork?.at ? [`--resume-session-at=${fork.at}`] : [];
  return [`--resume=${sessionId}`, ...(fork ? ['--fork-session', ...cut] : [])];
}

/** A copy of a conversation inherits all that the original has used, which is not this session's to count. */
export async function readInheritedTotals(channel: ControlChannel, resumeState: ResumeState): Promise<void> {
  const { session } = usageReply.parse(await channel.request({ subtype: 'get_usage' }));
  resumeState.reportTotals(totalsOf(resultMessage.parse({ ...session, modelUsage: session.model_usage })));
}

/** Claude Code's words if it cannot find the message to fork at, as when that has since been compacted away. */
export function forkFailure(message: { type: string }): string | undefined {
  const errors = message.type === 'result' ? resultMessage.parse(message).errors : undefined;
  return errors?.find((error) => error.startsWith('No message found with message.uuid'));
}

/** Follows the output, and marks the last message of each turn. */
export class TurnMarks {
  readonly #resumeState: ResumeState;
  #last?: string;

  constructor(resumeState: ResumeState) {
    this.#resumeState = resumeState;
  }

  follow(message: { type: string }): void {
    if (message.type === 'assistant' || message.type === 'user') {
      const found = entry.safeParse(message).data;
      if (found && !found.parent_tool_use_id) this.#last = found.uuid;
    } else if (message.type === 'command_lifecycle') {
      const { command_uuid, state } = commandLifecycle.parse(message);
      if (state === 'started') this.#last = command_uuid;
    } else if (message.type === 'conversation_reset') {
      this.#last = undefined;
    } else if (message.type === 'result') {
      this.#resumeState.mark(this.#last);
      this.#last = undefined;
    }
  }
}
