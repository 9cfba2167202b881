// Plays the model one call at a time, so that a test can look around in the middle of a turn.
import type { Answer } from '../../shared/request.ts';
import { until } from './core.ts';
import { type Block, say } from './model.ts';

/** What the model was told of a call, in any of the three APIs. */
export function resultOf(model, { id }: Block): string | undefined {
  for (const body of model.requests.toReversed()) {
    const parts = (body.messages ?? body.input).flatMap((message) => [message, message.content ?? []].flat());
    const part = parts.find((each) =>
      [each.tool_use_id, each.tool_call_id, each.output !== undefined && each.call_id].includes(id),
    );
    const result = part?.content ?? part?.output;
    if (part) return typeof result === 'string' ? result : result.map(({ text }) => text).join('\n');
  }
}

export function liveModel({ model, core, session }) {
  let held: PromiseWithResolvers<Block[]> | undefined;
  model.otherwise(() => (held ??= Promise.withResolvers()).promise);
  const isIdle = () => session.current().state === 'idle';
  function reply(blocks: Block[]) {
    held.resolve(blocks);
    held = undefined;
  }

  /** Makes calls side by side, in a new turn if none is under way. */
  async function start(...calls: Block[]) {
    await until(() => held || isIdle());
    if (!held) await session.send('Go');
    await until(() => held);
    reply(calls);
  }
  /** Waits for a call's result. Nothing may ask meanwhile. */
  async function result(call: Block) {
    await until(() => resultOf(model, call) !== undefined || core.pending.of(session.id).length > 0);
    const [request] = core.pending.of(session.id);
    if (request) throw new Error(`${JSON.stringify(call.input)} asked: ${request.why} ${request.outside ?? ''}`);
    return resultOf(model, call);
  }
  return {
    start,
    /** True while the agent waits for the model. */
    isHeld: () => held !== undefined,
    result,
    async run(call: Block) {
      await start(call);
      return result(call);
    },
    /** Makes a call that asks once, and gives this answer. */
    async answered(call: Block, answer: Answer) {
      await start(call);
      const request = await session.answer(answer);
      return { request, told: await result(call) };
    },
    endTurn: () =>
      until(() => {
        if (held) reply([say('Done.')]);
        return isIdle();
      }),
    /** Stops the session, and drops the request that its agent was waiting on. */
    async stop() {
      await session.stop();
      if (held) reply([]);
    },
  };
}
