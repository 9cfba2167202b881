// Left alone, an MCP tool that calls itself read-only, or that was once approved for good, never asks. Codex has no one
// switch for that: configured servers, plugins' servers and connectors each have their own, and so has each tool.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log } from '../../common/log.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { Cli } from '../locate.ts';
import { spawnCodex } from './account.ts';
import { Rpc } from './rpc.ts';
import { THROUGH_THE_GATE } from './turns.ts';
import * as wire from './wire.ts';

const ASK_BY_DEFAULT = { default_tools_approval_mode: 'prompt' };
/** These add servers in the middle of a session, when nothing would make them ask. */
const NO_INSTALLS = { tool_suggest: false, skill_mcp_dependency_install: false };

const mapValues = <T, U>(record: Record<string, T> | null | undefined, map: (value: T) => U): Record<string, U> =>
  Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, map(value)]));

const askForEach = ({ tools }: wire.ToolOwner): object => ({
  ...ASK_BY_DEFAULT,
  tools: mapValues(tools, () => ({ approval_mode: 'prompt' })),
});

async function hasPlugins({ env }: Cli, config: wire.Config): Promise<boolean> {
  const cache = join(env.CODEX_HOME ?? join(homeOf(env), '.codex'), 'plugins', 'cache');
  return Object.keys(config.plugins ?? {}).length > 0 || (await readdir(cache).catch(() => [])).length > 0;
}

/** Only a thread knows its plugins' servers, and it starts them to say so. So a Codex of its own is asked, and ended. */
async function pluginServers(cli: Cli, cwd: string, config: wire.Config, log: Log): Promise<wire.McpServer[]> {
  const codex = await spawnCodex(cli, cwd);
  const rpc = new Rpc(codex, log);
  return codex.useOnce(async () => {
    await rpc.initialize();
    const opened = await rpc.call('thread/start', {
      ...THROUGH_THE_GATE,
      cwd,
      sandbox: 'read-only',
      ephemeral: true,
      config: {
        mcp_servers: mapValues(config.mcp_servers, () => ({ enabled: false })),
        features: { apps: false, hooks: false },
      },
    });
    const threadId = wire.threadReply.parse(opened).thread.id;
    const servers: wire.McpServer[] = [];
    let cursor: string | null | undefined;
    do {
      const page = wire.mcpServersReply.parse(
        await rpc.call('mcpServerStatus/list', { threadId, cursor, detail: 'toolsAndAuthOnly' }),
      );
      servers.push(...page.data);
      cursor = page.nextCursor;
    } while (cursor);
    return servers;
  });
}

/** The configuration under which every MCP tool of a thread asks. */
export async function mcpApprovals(cli: Cli, cwd: string, config: wire.Config, log: Log): Promise<object> {
  const servers = (await hasPlugins(cli, config)) ? await pluginServers(cli, cwd, config, log) : [];
  const plugins: Record<string, { mcp_servers: Record<string, object> }> = {};
  for (const server of servers) {
    if (server.pluginId)
      (plugins[server.pluginId] ??= { mcp_servers: {} }).mcp_servers[server.name] = askForEach(server);
  }
  const apps = mapValues(config.apps, (app) => ({
    ...askForEach(app ?? {}),
    links: mapValues(app?.links, () => ASK_BY_DEFAULT),
  }));
  return {
    mcp_servers: mapValues(config.mcp_servers, askForEach),
    plugins,
    apps: { ...apps, _default: ASK_BY_DEFAULT },
    features: NO_INSTALLS,
  };
}
