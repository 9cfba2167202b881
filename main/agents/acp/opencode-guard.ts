import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Environment } from '../../process/run-program.ts';
import { text } from '../schemas.ts';
import type { Forks, Guard, Turn } from './guard.ts';
import { actsUnasked, asMessage, commandList, invocationOf } from './opencode-commands.ts';
import { openCodeForks } from './opencode-forks.ts';
import { OpenCodeServer } from './opencode-server.ts';

const rule = z.object({ permission: text, pattern: text, action: text });
type Rule = z.infer<typeof rule>;
const agentList = z.array(z.object({ name: text, mode: text, permission: z.array(rule) }));
const session = z.object({ permission: z.array(rule) });

/** An agent's rules, in which the last match decides, with nothing left allowed. Its denials stay. */
function asking(rules: Rule[]): Rule[] {
  // Access to a folder does nothing by itself: the call that uses it asks next.
  const mustAsk = ({ permission, action }: Rule): boolean => action === 'allow' && permission !== 'external_directory';
  return [
    { permission: '*', pattern: '*', action: 'ask' },
    ...rules.map((each) => (mustAsk(each) ? { ...each, action: 'ask' } : each)),
    // A sub-agent would hang, since its requests are not passed on.
    { permission: 'task', pattern: '*', action: 'deny' },
  ];
}

/** Keeps OpenCode asking. An agent's or a tool's own `allow` outranks any variable, and only a session's rules outrank those. */
export class OpenCodeGuard implements Guard {
  readonly forks: Forks;
  readonly #server: OpenCodeServer;
  #rulesInForce?: Rule[];

  static async open(folder: string): Promise<Guard> {
    return new OpenCodeGuard(await OpenCodeServer.reserve(folder), folder);
  }

  private constructor(server: OpenCodeServer, folder: string) {
    this.#server = server;
    this.forks = openCodeForks(server, folder);
  }

  args(configured: string[]): string[] {
    return this.#server.args(configured);
  }

  get env(): Environment {
    return this.#server.env;
  }

  async prepare({ sessionId, mode, message }: Turn): Promise<string> {
    const invoked = invocationOf(message);
    const [agents, commands] = await Promise.all([
      this.#server.request('GET', '/agent').then((reply) => agentList.parse(reply)),
      invoked && this.#server.request('GET', '/command').then((reply) => commandList.parse(reply)),
    ]);
    const command = commands?.find(({ name }) => name === invoked?.name);
    const agent = agents.find(({ name }) => name === (command?.agent ?? mode)) ?? agents[0];
    await this.#enforce(sessionId, asking(agent?.permission ?? []));
    if (!command || !invoked) return message;
    const delegates = command.subtask ?? agent?.mode === 'subagent';
    return delegates || actsUnasked(command.template ?? '', invoked.args) ? asMessage(command, invoked.args) : message;
  }

  async #enforce(sessionId: string, rules: Rule[]): Promise<void> {
    if (isDeepStrictEqual(rules, this.#rulesInForce)) return;
    this.#rulesInForce = undefined;
    const { permission } = session.parse(
      await this.#server.request('PATCH', `/session/${sessionId}`, { permission: rules }),
    );
    if (!isDeepStrictEqual(permission.slice(-rules.length), rules)) throw new Error('It did not take the rules.');
    this.#rulesInForce = rules;
  }
}
