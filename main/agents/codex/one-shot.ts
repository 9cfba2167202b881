import { z } from 'zod';
import type { OneShot } from '../adapter.ts';
import { locateCli } from '../locate.ts';
import { PROGRAM, spawnCodex } from './account.ts';
import { Rpc } from './rpc.ts';
import { THROUGH_THE_GATE } from './turns.ts';
import * as wire from './wire.ts';

const rawItem = z.object({ item: z.object({ type: z.string() }) });
const USED_A_TOOL = 'The reviewer tried to use a tool, which voids its verdict.';

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Through the app server and not `codex exec`, whose output leaves out a call to a tool that is switched off. */
export async function askOnce(question: OneShot): Promise<unknown> {
  const { instructions, input, schema, model, folder: cwd, signal, log } = question;
  const codex = await spawnCodex(await locateCli(PROGRAM, question), cwd);
  const rpc = new Rpc(codex, log);
  const answer = Promise.withResolvers<unknown>();
  let reply = '';
  rpc.listeners = {
    onRequest: () => void answer.reject(new Error(USED_A_TOOL)),
    onNotification(method, params) {
      if (method === 'rawResponseItem/completed' && !/^(message|reasoning)$/.test(rawItem.parse(params).item.type))
        answer.reject(new Error(USED_A_TOOL));
      if (method === 'item/completed') reply = wire.textItem.parse(wire.itemEvent.parse(params).item).text ?? reply;
      if (method === 'thread/tokenUsage/updated')
        question.onUsage({ ...wire.usageEvent.parse(params).tokenUsage.total, costUsd: 0 });
      if (method === 'error' && !wire.errorEvent.parse(params).willRetry)
        answer.reject(new Error(wire.errorEvent.parse(params).error.message));
      if (method === 'turn/completed') answer.resolve(parsed(reply));
    },
  };
  async function ask(): Promise<void> {
    await rpc.initialize();
    const servers = Object.keys(
      wire.configReply.parse(await rpc.call('config/read', { cwd })).config.mcp_servers ?? {},
    );
    const config = {
      mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
      features: { shell_tool: false, hooks: false, plugins: false, apps: false },
      web_search: 'disabled',
      notify: [],
    };
    const opened = await rpc.call('thread/start', {
      ...THROUGH_THE_GATE,
      cwd,
      model,
      config,
      sandbox: 'read-only',
      ephemeral: true,
      baseInstructions: instructions,
      experimentalRawEvents: true,
    });
    await rpc.call('turn/start', {
      threadId: wire.threadReply.parse(opened).thread.id,
      input: [{ type: 'text', text: input }],
      outputSchema: schema,
      effort: 'low',
    });
  }
  ask().catch(answer.reject);
  return codex.useUntil(answer.promise, signal);
}
