import type { Detection } from '../../../shared/agent.ts';
import type { StartupEntry } from '../../../shared/launch.ts';
import { messageOf, ProblemError, problemOf } from '../../../shared/problem.ts';

import { inScratchFolder } from '../../common/scratch-folder.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import type { Adapter, AgentHost, Connection, StartOptions, AgentEnvironment } from '../adapter.ts';
import { checkVersion, type Cli, locateCli } from '../locate.ts';
import { signedOutProblem, signInState } from '../model-errors.ts';

import { ResumeState } from '../resume-state.ts';
import { filesUnder, wholeFileEntries, withNamedScripts } from '../startup-files.ts';
import { PROGRAM, readBilling, REVIEWER, spawnCodex, VENDOR } from './account.ts';
import { Background } from './background.ts';
import { OpenCalls } from './calls.ts';
import { ExecEnvironment } from './exec-environment.ts';
import { ExecFilter } from './exec-filter.ts';
import { mcpApprovals } from './mcp-approvals.ts';
import { noticeListener } from './notices.ts';
import { readModels } from './models.ts';
import { askOnce } from './one-shot.ts';
import { RequestHandler } from './requests.ts';
import { Rpc } from './rpc.ts';
import { StreamTranslator } from './stream.ts';
import { THROUGH_THE_GATE, Turns } from './turns.ts';
import * as wire from './wire.ts';

async function detect(environment: AgentEnvironment): Promise<Detection> {
  const cli = await locateCli(PROGRAM, environment);
  const version = await checkVersion(PROGRAM, cli);
  return inScratchFolder(async (folder) => {
    const codex = await spawnCodex(cli, folder);
    const rpc = new Rpc(codex, environment.log);
    return codex.useOnce(async () => {
      await rpc.initialize();
      const [billing, listed] = await Promise.all([readBilling(rpc), readModels(rpc)]);
      return { ...signInState(VENDOR, billing), path: cli.path, version, ...listed, takesImages: true };
    });
  });
}

function whyNotResumed(error: unknown, threadId?: string): unknown {
  const detail = messageOf(error);
  if (/\bis archived\b/i.test(detail)) {
    const hint = `Run \`codex unarchive ${threadId}\` and try again, or continue in a new session.`;
    return new ProblemError({ message: 'This conversation has been archived in Codex.', hint, detail });
  }
  if (/active writer/i.test(detail)) {
    const hint = 'Close it there and try again, or continue in a new session.';
    return new ProblemError({ message: 'This conversation is open in another Codex.', hint, detail });
  }
  return error;
}

/** Resumes or forks the thread that the token names. Nothing if there is none, or Codex has lost it. */
async function earlierThread(rpc: Rpc, params: object, resumeState: ResumeState): Promise<unknown> {
  const { sessionId: threadId, fork } = resumeState;
  if (!threadId) return undefined;
  const earlier = { ...params, threadId, excludeTurns: true };
  try {
    return await (fork
      ? rpc.call('thread/fork', { ...earlier, lastTurnId: fork.at })
      : rpc.call('thread/resume', earlier));
  } catch (error) {
    if (!fork && !/no rollout found/i.test(messageOf(error))) throw whyNotResumed(error, threadId);
    return resumeState.lost(PROGRAM.name, fork && messageOf(error));
  }
}

/** Opens the thread, and returns it with the sandbox that its turns need. */
async function openThread(
  rpc: Rpc,
  cli: Cli,
  { folder: cwd, model, log }: StartOptions,
  resumeState: ResumeState,
  environments: object[] | undefined,
): Promise<{ threadId: string; model?: string; sandboxPolicy: object }> {
  const configured = wire.configReply.parse(await rpc.call('config/read', { cwd })).config;
  const sandbox = configured.sandbox_workspace_write;
  const config = await mcpApprovals(cli, cwd, configured, log);
  // Opening a thread with a writable sandbox would mark the repository as trusted in the user's config.toml.
  const params = { ...THROUGH_THE_GATE, cwd, model, environments, sandbox: 'read-only', config };
  const resumed = await earlierThread(rpc, params, resumeState);
  const opened = wire.threadReply.parse(resumed ?? (await rpc.call('thread/start', params)));
  if (
    opened.approvalPolicy !== THROUGH_THE_GATE.approvalPolicy ||
    opened.approvalsReviewer !== THROUGH_THE_GATE.approvalsReviewer
  ) {
    throw new ProblemError({
      message: 'Codex would not send its approvals to Gatehouse.',
      hint: "Check whether your organisation's Codex requirements fix the approval policy.",
    });
  }
  if (resumed) resumeState.setSessionId(opened.thread.id);
  const sandboxPolicy = {
    type: 'workspaceWrite',
    networkAccess: sandbox?.network_access ?? false,
    writableRoots: sandbox?.writable_roots ?? [],
  };
  return { threadId: opened.thread.id, model: opened.model ?? undefined, sandboxPolicy };
}

async function start(options: StartOptions, host: AgentHost): Promise<Connection> {
  const { folder, sandbox, log } = options;
  const cli = await locateCli(PROGRAM, options);
  const codex = await spawnCodex(cli, folder);
  const rpc = new Rpc(codex, log);
  const open = new OpenCalls();
  const resumeState = new ResumeState(options.resumeToken, (event) => host.emit(event));
  // A session whose sandbox was switched off can go on to Codex's reviewer, which relies on Codex's own.
  const sandboxInUse = (): SandboxEntrance | undefined => (host.usesOwnReviewer() ? undefined : sandbox);
  const turns = new Turns({ rpc, host, open, resumeState, sandboxInUse, log });
  const background = new Background({ rpc, open, emit: (event) => host.emit(event) });
  const takeNotice = noticeListener((event) => host.emit(event));
  const onOther = (method: string, params: unknown): void => {
    if (!takeNotice(method, params)) log.info(`Skipped the notification "${method}" from Codex.`);
  };
  rpc.listeners = { onNotification: onOther, onRequest: () => undefined };
  const stream = new StreamTranslator({ host, open, turns, resumeState, folder, background, onOther });
  const requests = new RequestHandler({ host, open, turns, folder, sandboxInUse });
  const filter = new ExecFilter({ open, requests, folder, sandboxInUse });
  const environment = new ExecEnvironment({ cli, codex, rpc, filter, folder, log });
  void codex.ended.then(async (problem) => {
    await environment.close();
    host.emit({ type: 'exit', problem });
  });

  codex.handshake(async () => {
    await rpc.initialize();
    const billing = await readBilling(rpc);
    if (!billing) {
      // With a config.toml that it cannot read, Codex falls back on defaults that look signed out. This says why.
      await rpc.call('config/read', { cwd: folder });
      throw new ProblemError(signedOutProblem(VENDOR));
    }
    const environments = await environment.connect().catch((error) => {
      if (sandbox || codex.hasExited) throw error;
      const hint = "It works without that, but can run an approved command twice if Codex's own sandbox refuses it.";
      host.emit({ type: 'notice', level: 'warning', problem: { ...problemOf(error), hint } });
      return undefined;
    });
    const { threadId, model, sandboxPolicy } = await openThread(rpc, cli, options, resumeState, environments);
    open.mainThread = threadId;
    // A resumed thread has forgotten its environments, so each turn names them.
    turns.options = { effort: options.effort, ...turns.options, environments, sandboxPolicy };
    rpc.listeners = {
      onNotification: (method, params) => stream.translate(method, params),
      onRequest: (method, params, signal) => requests.handle(method, params, signal),
    };
    if (model) host.emit({ type: 'model', name: model });
    host.emit({
      type: 'commands',
      commands: [{ name: 'compact', description: 'Summarise the conversation to free context' }],
    });
    host.emit({ type: 'ready', billing });
  });
  return {
    send: (prompt) => turns.send(prompt),
    background,
    interrupt: () => turns.interrupt(),
    setModel(model) {
      turns.options = { ...turns.options, model };
      return Promise.resolve();
    },
    setEffort(effort) {
      turns.options = { ...turns.options, effort };
      return Promise.resolve();
    },
    stop: (problem) => codex.stop(problem),
  };
}

/** Codex obeys these in a repository that the user has trusted in Codex itself. */
async function startupCode(folder: string): Promise<StartupEntry[]> {
  const entries = await Promise.all([
    wholeFileEntries(
      folder,
      ['.codex/config.toml'],
      'Hooks or MCP servers',
      /mcp_servers|hooks|notify|command|plugins/,
    ),
    wholeFileEntries(folder, ['.codex/hooks.json'], 'Hooks'),
    wholeFileEntries(folder, await filesUnder(folder, '.codex/rules', /\.rules$/), 'Commands that run without asking'),
  ]);
  return withNamedScripts(folder, entries.flat());
}

export const codexAdapter: Adapter = {
  id: 'codex',
  name: PROGRAM.name,
  capabilities: {
    neverSubmits: ['read', 'url'],
    denialEndsTurn: false,
    steers: true,
    canReview: true,
    canSandbox: true,
    canImport: true,
    resumesAs: PROGRAM.command,
    ownReviewer: REVIEWER,
    limits: [
      "Viewing or making an image, searching the web, reading an MCP server's resources and starting a sub-agent do not ask.",
      'A plugin that is installed during a session may not ask until the session is resumed.',
      "A command that one of Codex's own saved rules or hooks allows does not ask.",
      'Codex reports tokens, but no cost.',
    ],
  },
  detect,
  askOnce,
  startupCode,
  start,
};
