import { join } from 'node:path';
import { homeOf } from '../../process/user-environment.ts';
import type { Adapter, AgentHost, Connection, StartOptions } from '../adapter.ts';
import { locateCli } from '../locate.ts';
import { signedOutProblem } from '../model-errors.ts';
import { ResumeState } from '../resume-state.ts';
import { billingOf, VENDOR } from './account.ts';
import { ControlChannel } from './channel.ts';
import { detect } from './detect.ts';
import { forkFailure, readInheritedTotals, resumeArgs, TurnMarks } from './forks.ts';
import { PROGRAM, spawnClaude } from './launch.ts';
import { askOnce } from './one-shot.ts';
import { ownRules } from './own-rules.ts';
import { PermissionMode } from './permission-mode.ts';
import { HOOKS, RequestHandler } from './requests.ts';
import { enterSandbox } from './sandbox.ts';
import { SHELL_LINES_OFF, ShellLines, submitsShellLines } from './shell-lines.ts';
import { startupCode } from './startup-code.ts';
import { StreamTranslator } from './stream.ts';
import { Tasks } from './tasks.ts';
import { initializeReply } from './wire.ts';

/** Set on the process and again as settings, which outrank the `env` of every settings file. */
const PINNED_ENV = {
  // "Simple" mode drops all hooks, ours included.
  CLAUDE_CODE_SIMPLE: '0',
  CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
};
const PINNED_SETTINGS = { useAutoModeDuringPlan: false };

async function start(options: StartOptions, host: AgentHost): Promise<Connection> {
  const { folder, model, effort, log } = options;
  const cli = await locateCli(PROGRAM, options);
  const { env } = cli;
  const resumeState = new ResumeState(options.resumeToken, (event) => host.emit(event));
  const wayIn = options.sandbox && enterSandbox(options.sandbox);
  const pinnedEnv = { ...PINNED_ENV, ...wayIn?.env };
  const args = [
    ...['--permission-prompt-tool', 'stdio', '--permission-mode', 'default', '--include-partial-messages'],
    ...['--settings', JSON.stringify({ ...PINNED_SETTINGS, ...wayIn?.settings, env: pinnedEnv })],
    ...(model ? [`--model=${model}`] : []),
    ...(effort ? [`--effort=${effort}`] : []),
    ...resumeArgs(resumeState),
  ];
  const claude = await spawnClaude(cli, folder, args, pinnedEnv);
  let startAfresh = false;
  void claude.ended.then((problem) => host.emit({ type: 'exit', problem, startAfresh }));

  const tell = (request: Parameters<ControlChannel['request']>[0]): Promise<void> =>
    channel.request(request).then(
      () => undefined,
      (error) => log.warn(`Claude Code did not take "${request.subtype}"`, error),
    );
  const mode = new PermissionMode(
    (wanted) => tell({ subtype: 'set_permission_mode', mode: wanted }),
    () => host.emit({ type: 'planning' }),
  );
  const marks = new TurnMarks(resumeState);
  function onConversationLost(detail: string | undefined): void {
    resumeState.lost(PROGRAM.name, detail);
    startAfresh = true;
    claude.stop({ message: 'Claude Code no longer has this conversation.', detail, lasting: true });
  }
  const config = env.CLAUDE_CONFIG_DIR ?? join(homeOf(env), '.claude');
  const places = { cwd: folder, home: homeOf(env), config, sandboxed: wayIn !== undefined };
  const shellLines = new ShellLines(host, places.sandboxed);
  const tasks: Tasks = new Tasks(
    (event) => host.emit(event),
    (request) => channel.request(request),
  );
  const stream = new StreamTranslator({
    emit(event) {
      shellLines.follow(event);
      host.emit(event);
    },
    places,
    tasks,
    resumeState,
    log,
    onConversationLost,
    onPermissionMode: (reported) => mode.reported(reported),
  });
  const requests = new RequestHandler(host, places, stream, shellLines);
  const channel = new ControlChannel(
    claude,
    {
      onMessage(message) {
        const failure = resumeState.fork && forkFailure(message);
        if (failure) return onConversationLost(failure);
        marks.follow(message);
        stream.translate(message);
      },
      onRequest: (request, signal) => requests.handle(request, signal),
    },
    log,
  );

  claude.handshake(async () => {
    const hello = initializeReply.parse(await channel.request({ subtype: 'initialize', hooks: HOOKS }));
    const { account, commands } = hello;
    if (!submitsShellLines(hello.claude_code_version)) {
      await channel.request({ subtype: 'apply_flag_settings', settings: { disableSkillShellExecution: true } });
      host.emit({ type: 'notice', level: 'info', problem: SHELL_LINES_OFF });
    }
    if (!resumeState.knowsTotals)
      await readInheritedTotals(channel, resumeState).catch((error) => log.warn('Could not read the usage', error));
    const billing = billingOf(account);
    host.emit({ type: 'commands', commands });
    if (!billing) host.emit({ type: 'notice', level: 'warning', problem: signedOutProblem(VENDOR) });
    host.emit({ type: 'ready', billing });
  });
  return {
    send({ id, text, literal, images = [] }) {
      const blocks = images.map(({ mimeType, data }) => ({
        type: 'image',
        source: { type: 'base64', media_type: mimeType, data },
      }));
      const content = blocks.length > 0 ? [...blocks, { type: 'text', text }] : text;
      claude.write({ type: 'user', uuid: id, client_composed: literal, message: { role: 'user', content } });
    },
    setModel: async (name) => {
      await channel.request({ subtype: 'set_model', model: name });
    },
    background: tasks,
    setEffort: async (effortLevel) => {
      await channel.request({ subtype: 'apply_flag_settings', settings: { effortLevel: effortLevel ?? null } });
    },
    setPlanning: (on) => mode.setPlanning(on),
    interrupt: () => void tell({ subtype: 'interrupt' }),
    stop: (problem) => claude.stop(problem),
  };
}

export const claudeAdapter: Adapter = {
  id: 'claude',
  name: PROGRAM.name,
  capabilities: {
    neverSubmits: [],
    denialEndsTurn: false,
    steers: true,
    ownPlanMode: true,
    ownClear: true,
    canReview: true,
    canSandbox: true,
    canImport: true,
    resumesAs: PROGRAM.command,
    limits: [
      'A hook in your Claude Code settings can approve or rewrite a call. Such a call is recorded as unreviewed.',
      'A file that a skill or a slash command names with @ is read without asking.',
    ],
  },
  detect,
  askOnce,
  ownRules,
  startupCode,
  start,
};
