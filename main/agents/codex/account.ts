import type { Billing } from '../../../shared/agent.ts';
import type { Cli, Program } from '../locate.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import type { Vendor } from '../model-errors.ts';
import type { Rpc } from './rpc.ts';
import { accountReply } from './wire.ts';

export const PROGRAM: Program = {
  name: 'Codex',
  command: 'codex',
  install: 'npm install -g @openai/codex@latest',
  minimumVersion: '0.177.0',
};
export const VENDOR: Vendor = { name: PROGRAM.name, signIn: 'Run `codex login` in a terminal' };
export const REVIEWER = 'Codex reviewer';

export const spawnCodex = (cli: Cli, cwd: string): Promise<AgentProcess> => cli.start(['app-server'], cwd);

/** Who pays, or `undefined` when nobody is signed in. */
export async function readBilling(rpc: Rpc): Promise<Billing | undefined> {
  const { account, requiresOpenaiAuth } = accountReply.parse(await rpc.call('account/read', {}));
  if (account?.type === 'apiKey') return { kind: 'api-key', label: 'API key' };
  if (account?.type === 'chatgpt')
    return { kind: 'subscription', label: `ChatGPT ${account.planType ?? ''} subscription` };
  return account || !requiresOpenaiAuth ? { kind: 'provider', label: 'Your own provider' } : undefined;
}
