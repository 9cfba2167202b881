import type { CopilotClient, CopilotSession, SessionConfig } from '@github/copilot-sdk';
import type { Detection } from '../../../shared/agent.ts';
import type { StartupEntry } from '../../../shared/launch.ts';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { inScratchFolder } from '../../common/scratch-folder.ts';
import { Serial } from '../../common/serial.ts';
import type { Adapter, AgentHost, Connection, Prompt, StartOptions, AgentEnvironment } from '../adapter.ts';
import { checkVersion, locateCli } from '../locate.ts';
import { signedOutProblem, signInState } from '../model-errors.ts';
import { ResumeState } from '../resume-state.ts';
import { filesUnder, wholeFileEntries, withNamedScripts } from '../startup-files.ts';
import { PROGRAM, providerOf, readBilling, spawnCopilot, VENDOR } from './client.ts';
import { forkSession, isCutPoint } from './forks.ts';
import { requestHandlers } from './requests.ts';
import { enterSandbox } from './sandbox.ts';
import { dropSavedApprovals } from './saved-approvals.ts';
import { SideWork } from './side-work.ts';
import { StreamTranslator } from './stream.ts';

async function detect(environment: AgentEnvironment): Promise<Detection> {
  const cli = await locateCli(PROGRAM, environment);
  const version = await checkVersion(PROGRAM, cli);
  return inScratchFolder(async (folder) => {
    const { copilot, client } = await spawnCopilot(cli, folder, environment.log);
    return copilot.useOnce(async () => {
      await client.start();
      const billing = await readBilling(client, cli.env);
      const listed = billing?.kind === 'subscription' ? await client.listModels().catch(() => []) : [];
      return {
        ...signInState(VENDOR, billing),
        path: cli.path,
        version,
        models: listed.map(
          ({ id, name, supportedReasoningEfforts: efforts = [], defaultReasoningEffort: defaultEffort }) => ({
            id,
            name,
            efforts,
            defaultEffort,
          }),
        ),
        takesImages: true,
      };
    });
  });
}

/** Creating and resuming take the one `config`, so that neither can lack a handler. */
async function openSession(
  client: CopilotClient,
  config: SessionConfig,
  resumeState: ResumeState,
): Promise<CopilotSession> {
  const { sessionId, fork } = resumeState;
  if (!sessionId) return client.createSession(config);
  try {
    const session = await (fork
      ? forkSession(client, config, sessionId, fork.at)
      : client.resumeSession(sessionId, config));
    resumeState.setSessionId(session.sessionId);
    return session;
  } catch (error) {
    if (!fork && !/session not found/i.test(messageOf(error))) throw error;
    // First, since an error that also stops a new session must not cost the earlier one.
    const session = await client.createSession(config);
    resumeState.lost(PROGRAM.name, fork && messageOf(error));
    return session;
  }
}

async function start(options: StartOptions, host: AgentHost): Promise<Connection> {
  const { folder, log } = options;
  const cli = await locateCli(PROGRAM, options);
  const { copilot, client } = await spawnCopilot(cli, folder, log);
  void copilot.ended.then((problem) => host.emit({ type: 'exit', problem }));
  const resumeState = new ResumeState(options.resumeToken, (event) => host.emit(event));
  const opened = Promise.withResolvers<CopilotSession>();
  const sideWork = new SideWork({ session: opened.promise, emit: (event) => host.emit(event), log });
  let lastOfTurn: string | undefined;
  const stream = new StreamTranslator(
    (event) => {
      if (event.type === 'turn-end') resumeState.mark(lastOfTurn);
      host.emit(event);
    },
    folder,
    sideWork,
  );
  const config: SessionConfig = {
    ...requestHandlers(host, stream, folder),
    model: options.model ?? cli.env.COPILOT_MODEL,
    reasoningEffort: options.effort as SessionConfig['reasoningEffort'],
    provider: providerOf(cli.env),
    workingDirectory: folder,
    streaming: true,
    enableConfigDiscovery: true,
    // Hooks from files can approve a call before the gate sees it.
    enableFileHooks: false,
    onEvent(event) {
      log.debug(`Copilot: ${event.type}`, event.data);
      if (isCutPoint(event)) lastOfTurn = event.id;
      stream.translate(event);
    },
  };
  copilot.handshake(async () => {
    await client.start();
    const billing = await readBilling(client, cli.env);
    if (!billing) throw new ProblemError(signedOutProblem(VENDOR));
    const session = await openSession(client, config, resumeState);
    await dropSavedApprovals(session);
    if (options.sandbox) await enterSandbox(session, options.sandbox);
    opened.resolve(session);
    host.emit({
      type: 'commands',
      commands: [{ name: 'compact', description: 'Summarise the conversation to free context' }],
    });
    host.emit({ type: 'ready', billing });
  });

  const sending = new Serial();
  async function deliver(prompt: Prompt): Promise<void> {
    const session = await opened.promise;
    const wasInTurn = stream.inTurn;
    stream.beginTurn();
    try {
      if (prompt.text.trim() === '/compact') {
        host.emit({ type: 'prompt-taken', id: prompt.id });
        await session.rpc.history.compact();
        if (!wasInTurn) stream.endTurn(false);
        return;
      }
      stream.sent.push(prompt);
      const attachments = prompt.images?.map((image) => ({ type: 'blob' as const, ...image }));
      await session.send({ prompt: prompt.text, attachments, mode: 'immediate' });
      resumeState.setSessionId(session.sessionId);
    } catch (error) {
      if (copilot.hasExited) return;
      stream.fail(messageOf(error));
      // No idle signal follows a prompt that was never taken.
      if (!wasInTurn) stream.endTurn(false);
    }
  }
  async function abort(): Promise<void> {
    await (await opened.promise).abort().catch((error) => log.warn('Copilot did not take the interrupt', error));
  }

  return {
    send: (prompt) => void sending.run(() => deliver(prompt)),
    background: sideWork,
    interrupt: () => void sending.run(abort),
    setModel: async (model) => (await opened.promise).setModel(model),
    async setEffort(reasoningEffort) {
      // Without one, the change of model has already reset it.
      if (reasoningEffort) await (await opened.promise).rpc.model.setReasoningEffort({ reasoningEffort });
    },
    stop: (problem) => copilot.stop(problem),
  };
}

async function startupCode(folder: string): Promise<StartupEntry[]> {
  const agents = await Promise.all(['.github', '.claude'].map((own) => filesUnder(folder, `${own}/agents`, /\.md$/)));
  const entries = await Promise.all([
    wholeFileEntries(folder, ['.mcp.json', '.github/mcp.json', '.vscode/mcp.json', '.github/lsp.json'], 'Servers'),
    wholeFileEntries(folder, await filesUnder(folder, '.github/copilot', /\.json$/), 'Settings'),
    wholeFileEntries(folder, await filesUnder(folder, '.github/extensions', /\.[cm]?[jt]s$/), 'Extension'),
    // Copilot also takes sub-agents and plugins from Claude Code's files.
    wholeFileEntries(folder, agents.flat(), 'MCP servers', /mcp-?servers["']?\s*:/i),
    wholeFileEntries(folder, ['.claude/settings.json', '.claude/settings.local.json'], 'Plugins', /"enabledPlugins"/),
  ]);
  return withNamedScripts(folder, entries.flat());
}

export const copilotAdapter: Adapter = {
  id: 'copilot',
  name: PROGRAM.name,
  capabilities: {
    neverSubmits: [],
    denialEndsTurn: false,
    steers: true,
    canSandbox: true,
    canImport: true,
    resumesAs: PROGRAM.command,
    limits: [
      "Copilot's hook files are switched off, since they could approve calls.",
      'Copilot reports tokens, but no cost.',
    ],
  },
  detect,
  startupCode,
  start,
};
