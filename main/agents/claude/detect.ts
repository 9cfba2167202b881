import type { Detection } from '../../../shared/agent.ts';
import { inScratchFolder } from '../../common/scratch-folder.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { checkVersion, locateCli } from '../locate.ts';
import { signInState } from '../model-errors.ts';
import { VENDOR, billingOf } from './account.ts';
import { ControlChannel } from './channel.ts';
import { PROGRAM, spawnClaude } from './launch.ts';
import { initializeReply } from './wire.ts';

/** The handshake names the account and the models without calling a model, a hook or an MCP server. */
export async function detect(environment: AgentEnvironment): Promise<Detection> {
  const { log } = environment;
  const cli = await locateCli(PROGRAM, environment);
  const version = await checkVersion(PROGRAM, cli);
  const { account, models } = await inScratchFolder(async (folder) => {
    const claude = await spawnClaude(cli, folder, ['--safe-mode', '--strict-mcp-config', '--no-session-persistence']);
    const channel = new ControlChannel(
      claude,
      { onMessage() {}, onRequest: () => Promise.reject(new Error('No session.')) },
      log,
    );
    return claude.useOnce(async () => initializeReply.parse(await channel.request({ subtype: 'initialize' })));
  });

  return {
    ...signInState(VENDOR, billingOf(account)),
    path: cli.path,
    version,
    takesImages: true,
    efforts: models.find(({ value }) => value === 'default')?.supportedEffortLevels,
    models: models
      .filter(({ value }) => value !== 'default')
      .map(({ value, displayName, description, supportedEffortLevels: efforts }) => ({
        id: value,
        name: displayName,
        description,
        efforts,
      })),
  };
}
