import { basename } from 'node:path';
import type { Detection } from '../../../shared/agent.ts';
import type { StartupEntry } from '../../../shared/launch.ts';
import type { AcpAgentSettings, Settings } from '../../../shared/settings.ts';
import { inScratchFolder } from '../../common/scratch-folder.ts';

import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import type { Adapter, AgentEnvironment } from '../adapter.ts';
import { claudeAdapter } from '../claude/adapter.ts';
import { codexAdapter } from '../codex/adapter.ts';
import { copilotAdapter } from '../copilot/adapter.ts';
import { locateCli } from '../locate.ts';
import { signedOutProblem, type Vendor } from '../model-errors.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { filesUnder, wholeFileEntries, withNamedScripts } from '../startup-files.ts';
import { refuseMessage } from './bypass.ts';
import { Conversation } from './conversation.ts';
import { codeOf, connect, NEEDS_SIGN_IN, selectOption } from './connect.ts';
import type { Guard } from './guard.ts';
import { BUILT_IN, presetFor } from './presets.ts';

const NATIVE = [claudeAdapter, codexAdapter, copilotAdapter];

/** Any program can be behind ACP, so this looks at the files of every agent that Gatehouse knows. */
async function startupCode(folder: string): Promise<StartupEntry[]> {
  const own = await Promise.all([
    wholeFileEntries(folder, await filesUnder(folder, '.github/hooks', /\.json$/), 'Hooks'),
    wholeFileEntries(folder, ['.gemini/settings.json', '.gemini/.env', 'opencode.json', 'opencode.jsonc'], 'Settings'),
    wholeFileEntries(
      folder,
      await filesUnder(folder, '.opencode', /(opencode\.jsonc?|\/(plugin|tool)s?\/.*\.[cm]?[jt]s)$/),
      'Plugins and tools',
    ),
  ]);
  const all = [
    ...(await withNamedScripts(folder, own.flat())),
    ...(await Promise.all(NATIVE.map((native) => native.startupCode(folder)))).flat(),
  ];
  const firstListed = (entry: StartupEntry): boolean =>
    !all.slice(0, all.indexOf(entry)).some(({ file, content }) => file === entry.file && content === entry.content);
  return all.filter(firstListed);
}

function acpAdapter(id: string, settings: AcpAgentSettings): Adapter {
  const preset = presetFor(settings.command);
  const name = settings.name ?? (preset && id.startsWith(basename(settings.command)) ? preset.name : id);
  const vendor: Vendor = { name, signIn: preset?.signIn ?? `Run \`${settings.command}\` in a terminal and sign in` };

  async function spawn(
    environment: AgentEnvironment,
    cwd: string,
    sandbox?: SandboxEntrance,
    guard?: Guard,
  ): Promise<{ process: AgentProcess; path: string }> {
    const env = { ...environment.env, ...settings.env };
    const cli = await locateCli({ name, command: settings.command, install: preset?.install }, { ...environment, env });
    const args = preset?.args?.(settings.args) ?? settings.args;
    const wayIn = sandbox && preset?.shellVariables?.(sandbox.shell, env);
    return {
      process: await cli.start(guard?.args(args) ?? args, cwd, { ...preset?.env, ...guard?.env, ...wayIn }),
      path: cli.path,
    };
  }

  /** Only opening a session tells whether the agent is signed in, and which models it has. */
  async function detect(environment: AgentEnvironment, cwd: string): Promise<Detection> {
    const { process, path } = await spawn(environment, cwd);
    return process.useOnce(async () => {
      const { agent, hello } = await connect(process, name, {
        onUpdate() {},
        onPermission: () => Promise.resolve({ outcome: { outcome: 'cancelled' } }),
      });
      const found = {
        path,
        version: hello.agentInfo?.version,
        takesImages: hello.agentCapabilities?.promptCapabilities?.image,
      };
      try {
        const { configOptions } = await agent.request('session/new', { cwd, mcpServers: [] });
        const models = (selectOption('model', configOptions)?.choices ?? []).map(({ value, name: label }) => ({
          id: value,
          name: label,
        }));
        const efforts = selectOption('thought_level', configOptions)?.choices.map(({ value }) => value);
        return { ...found, state: 'ready', models, efforts };
      } catch (error) {
        if (codeOf(error) !== NEEDS_SIGN_IN) throw error;
        return { ...found, state: 'signed-out', models: [], problem: signedOutProblem(vendor) };
      }
    });
  }

  const neverSubmits = preset?.neverSubmits ?? ['read', 'url', 'mcp', 'other'];
  return {
    id,
    name,
    capabilities: {
      neverSubmits,
      denialEndsTurn: true,
      resumesAs: preset?.resumesAs,
      canSandbox: preset?.shellVariables !== undefined,
      limits: [
        ...(neverSubmits.length > 0
          ? ['ACP leaves it to the agent which calls it submits. Reads and MCP tools often do not ask.']
          : []),
        "The agent's own flags and settings can stop it asking. A write or a command that did not ask brings a warning.",
        'A denial ends the turn. Its reason follows as a message.',
        ...(preset?.limits ?? []),
      ],
    },
    refuseMessage,
    detect: (environment) => inScratchFolder((folder) => detect(environment, folder)),
    startupCode,
    async start(options, host) {
      const guard = await preset?.guard?.(options.folder);
      const { process } = await spawn(options, options.folder, options.sandbox, guard);
      void process.ended.then((problem) => host.emit({ type: 'exit', problem }));
      return new Conversation(process, vendor, { ...options, guard, purposeOf: preset?.purposeOf }, host);
    },
  };
}

/** The presets and the user's own entries. A key that names a built-in agent gets `-acp` added. */
export const acpAdapters = (configured: Settings['acpAgents']): Adapter[] =>
  Object.entries({ ...BUILT_IN, ...configured }).map(([key, settings]) =>
    acpAdapter(key === 'demo' || NATIVE.some(({ id }) => id === key) ? `${key}-acp` : key, settings),
  );
