import type { CopilotClient, ProviderConfig } from '@github/copilot-sdk';
import { z } from 'zod';
import type { Billing } from '../../../shared/agent.ts';
import type { Log } from '../../common/log.ts';
import type { Environment } from '../../process/run-program.ts';
import type { Cli, Program } from '../locate.ts';
import type { Vendor } from '../model-errors.ts';
import type { AgentProcess } from '../../process/agent-process.ts';

export const PROGRAM: Program = {
  name: 'Copilot',
  command: 'copilot',
  install: 'npm install -g @github/copilot@latest',
  minimumVersion: '1.0.89',
};
export const VENDOR: Vendor = { name: PROGRAM.name, signIn: 'Run `copilot login` in a terminal' };

/** The user's CLI, and the SDK's client for it, not yet started. */
export async function spawnCopilot(
  cli: Cli,
  cwd: string,
  log: Log,
): Promise<{ copilot: AgentProcess; client: CopilotClient }> {
  const sdk = await import('@github/copilot-sdk');
  const copilot = await cli.start(['--headless', '--no-auto-update', '--stdio'], cwd);
  const client = new sdk.CopilotClient({
    connection: sdk.RuntimeConnection.forStdio({ path: cli.path, env: cli.env }),
  });
  // The SDK's own spawn cannot start a `.cmd` shim, hides the process and reports no crash. These members are
  // private, which is why package.json pins the SDK's exact version.
  Object.assign(client, { cliProcess: copilot.child, startCLIServer: () => Promise.resolve() });
  void copilot.ended.then(() => client.forceStop()).catch((error) => log.debug('Closing the Copilot client', error));
  return { copilot, client };
}

const providerType = z.enum(['openai', 'azure', 'anthropic']).optional().catch(undefined);
const wireApi = z.enum(['completions', 'responses']).optional().catch(undefined);

/** The CLI reads its own-provider variables, but a session made through the SDK does not. */
export function providerOf(env: Environment): ProviderConfig | undefined {
  if (!env.COPILOT_PROVIDER_BASE_URL) return undefined;
  return {
    baseUrl: env.COPILOT_PROVIDER_BASE_URL,
    type: providerType.parse(env.COPILOT_PROVIDER_TYPE),
    wireApi: wireApi.parse(env.COPILOT_PROVIDER_WIRE_API),
    apiKey: env.COPILOT_PROVIDER_API_KEY,
    bearerToken: env.COPILOT_PROVIDER_BEARER_TOKEN,
    modelId: env.COPILOT_PROVIDER_MODEL_ID,
    wireModel: env.COPILOT_PROVIDER_WIRE_MODEL,
    azure: env.COPILOT_PROVIDER_AZURE_API_VERSION ? { apiVersion: env.COPILOT_PROVIDER_AZURE_API_VERSION } : undefined,
  };
}

/** Who pays, or `undefined` when nobody is signed in. */
export async function readBilling(client: CopilotClient, env: Environment): Promise<Billing | undefined> {
  if (providerOf(env)) return { kind: 'provider', label: 'Your own provider' };
  return (await client.getAuthStatus()).isAuthenticated
    ? { kind: 'subscription', label: 'Copilot subscription' }
    : undefined;
}
