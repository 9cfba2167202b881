import type * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { messageOf, type Problem, ProblemError } from '../../../shared/problem.ts';
import { NO_USAGE } from '../../../shared/session.ts';
import { Serial } from '../../common/serial.ts';
import type { AgentHost, Connection, Prompt, StartOptions } from '../adapter.ts';
import { signedOutProblem, type Vendor } from '../model-errors.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { ResumeState, usageSince } from '../resume-state.ts';
import { keepAsking, refuseMessage } from './bypass.ts';
import { type Agent, codeOf, connect, modeOf, NEEDS_SIGN_IN, selectOption, type Setting } from './connect.ts';
import type { Guard } from './guard.ts';
import { type StreamOptions, StreamTranslator } from './stream.ts';

const usageReply = z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) });

const SETTING_NAMES: Record<Setting, string> = { model: 'model', thought_level: 'reasoning effort' };

type Options = StartOptions & StreamOptions & { guard?: Guard };

interface Opened extends acp.NewSessionResponse {
  agent: Agent;
}

/** One ACP session. The protocol takes one prompt at a time, so later ones are queued. */
export class Conversation implements Connection {
  readonly #process: AgentProcess;
  readonly #vendor: Vendor;
  readonly #options: Options;
  readonly #host: AgentHost;
  readonly #stream: StreamTranslator;
  readonly #resumeState: ResumeState;
  readonly #turns = new Serial();
  #opened?: Opened;
  #unfinished = 0;
  /** Copilot's usage is a running total; other agents report each turn's. */
  #totals?: typeof NO_USAGE;

  constructor(process: AgentProcess, vendor: Vendor, options: Options, host: AgentHost) {
    this.#process = process;
    this.#vendor = vendor;
    this.#options = options;
    this.#host = host;
    this.#stream = new StreamTranslator(host, options, vendor);
    this.#resumeState = new ResumeState(options.resumeToken, (event) => host.emit(event));
    process.handshake(() =>
      this.#open().catch((error) => {
        throw codeOf(error) === NEEDS_SIGN_IN
          ? new ProblemError({ ...signedOutProblem(vendor), detail: messageOf(error) })
          : error;
      }),
    );
  }

  send(prompt: Prompt): void {
    this.#unfinished++;
    void this.#turns.run(() => this.#turn(prompt));
  }

  interrupt(): void {
    this.#stream.interrupted = true;
    const { agent, sessionId = '' } = this.#opened ?? {};
    agent
      ?.notify('session/cancel', { sessionId })
      .catch((error) => this.#options.log.warn('Could not interrupt', error));
  }

  async setModel(value: string): Promise<void> {
    await this.#set('model', value);
    this.#host.emit({ type: 'model', name: value });
  }

  async setEffort(value: string | undefined): Promise<void> {
    if (value) await this.#set('thought_level', value);
  }

  stop(problem?: Problem): void {
    this.#process.stop(problem);
  }

  async #set(setting: Setting, value: string): Promise<void> {
    const opened = this.#opened;
    const option = selectOption(setting, opened?.configOptions);
    if (!opened || !option)
      throw new ProblemError({
        message: `${this.#vendor.name} offers no choice of ${SETTING_NAMES[setting]}.`,
        hint: `Choose the ${SETTING_NAMES[setting]} in the agent's own settings.`,
      });
    const change: acp.SetSessionConfigOptionRequest = { sessionId: opened.sessionId, configId: option.id, value };
    // Another model can have other levels of effort.
    const { configOptions } = await opened.agent.request('session/set_config_option', change);
    if (Array.isArray(configOptions)) opened.configOptions = configOptions;
  }

  async #open(): Promise<void> {
    const { agent, hello } = await connect(this.#process, this.#vendor.name, {
      onUpdate: (update) => this.#update(update),
      onPermission: (request) => this.#stream.permission(request),
    });
    const where = { cwd: this.#options.folder, mcpServers: [] };
    const resumed = await this.#resume(agent, hello, where);
    const session: acp.NewSessionResponse =
      typeof resumed === 'object' ? resumed : await agent.request('session/new', where);
    // Only now: an error that also stops a new session, such as a bad setting, must not cost the earlier one.
    if (typeof resumed === 'string') this.#resumeState.lost(this.#vendor.name, resumed);
    else if (resumed) this.#resumeState.setSessionId(resumed.sessionId);
    await keepAsking(agent, session.sessionId, session);
    this.#opened = { ...session, agent };
    if (hello.agentInfo?.name === 'Copilot') this.#totals = NO_USAGE;

    const { model, effort } = this.#options;
    const current = selectOption('model', session.configOptions)?.current;
    const warn = (what: string) => (error: unknown) => {
      const message = `${this.#vendor.name} did not take the ${what}, and uses its own.`;
      this.#host.emit({ type: 'notice', level: 'warning', problem: { message, detail: messageOf(error) } });
    };
    if (model && model !== current) await this.setModel(model).catch(warn(`model ${model}`));
    else if (current) this.#host.emit({ type: 'model', name: current });
    await this.setEffort(effort).catch(warn(`reasoning effort ${effort}`));
    this.#host.emit({ type: 'ready' });
  }

  /** The earlier session, or why it cannot be had. Nothing if there is none. */
  async #resume(
    agent: Agent,
    { agentCapabilities: can }: acp.InitializeResponse,
    where: acp.NewSessionRequest,
  ): Promise<acp.NewSessionResponse | string | undefined> {
    const { sessionId: earlier, fork } = this.#resumeState;
    if (!earlier) return;
    try {
      const sessionId = fork ? await this.#options.guard?.forks?.fork(earlier, fork.at) : earlier;
      if (!sessionId) return 'It cannot fork a session.';
      if (can?.sessionCapabilities?.resume)
        return { ...(await agent.request('session/resume', { ...where, sessionId })), sessionId };
      if (can?.loadSession) return { ...(await agent.request('session/load', { ...where, sessionId })), sessionId };
      return 'It supports neither session/resume nor session/load.';
    } catch (error) {
      if (codeOf(error) === NEEDS_SIGN_IN || this.#process.hasExited) throw error;
      return messageOf(error);
    }
  }

  #update(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === 'available_commands_update') {
      const commands = update.availableCommands.filter(({ name }) => !refuseMessage(`/${name}`));
      return this.#host.emit({
        type: 'commands',
        commands: commands.map(({ name, description }) => ({ name, description })),
      });
    }
    // Loading replays the history, which the transcript has already.
    if (!this.#opened) return;
    const { agent, sessionId, modes } = this.#opened;
    const recheck = (state: Parameters<typeof keepAsking>[2]): void =>
      void keepAsking(agent, sessionId, state).catch((error) =>
        this.#process.stop({
          message: `${this.#vendor.name} switched its approvals off, so the session was ended.`,
          lasting: true,
          detail: messageOf(error),
        }),
      );
    if (update.sessionUpdate === 'config_option_update') recheck(update);
    else if (update.sessionUpdate === 'current_mode_update')
      recheck({ modes: modes && { ...modes, currentModeId: update.currentModeId } });
    else this.#stream.translate(update);
  }

  async #turn(prompt: Prompt): Promise<void> {
    if (!this.#opened || this.#process.hasExited) return;
    this.#stream.interrupted = false;
    this.#host.emit({ type: 'busy' });
    this.#host.emit({ type: 'prompt-taken', id: prompt.id });
    this.#resumeState.setSessionId(this.#opened.sessionId);
    let stopReason: acp.StopReason | undefined;
    try {
      const reply = await this.#prompt(this.#opened, prompt);
      stopReason = reply.stopReason;
      this.#count(usageReply.safeParse(reply).data?.usage);
    } catch (error) {
      if (this.#process.hasExited) return;
      this.#stream.fail(messageOf(error), codeOf(error) === NEEDS_SIGN_IN);
    }
    if (stopReason === 'refusal') this.#stream.refused();
    else if (stopReason && stopReason !== 'end_turn' && stopReason !== 'cancelled') {
      const problem = {
        message: `${this.#vendor.name} stopped early (${stopReason.replaceAll('_', ' ')}).`,
        hint: 'Send a message to carry on.',
      };
      this.#host.emit({ type: 'notice', level: 'warning', problem });
    }
    const outcome = stopReason === 'cancelled' ? 'interrupted' : this.#stream.failed ? 'failed' : 'completed';
    this.#stream.endTurn();
    const { forks } = this.#options.guard ?? {};
    if (forks) this.#resumeState.mark(await forks.lastMessage(this.#opened.sessionId).catch(() => undefined));
    this.#host.emit({ type: 'turn-end', outcome });
    if (--this.#unfinished === 0) this.#host.emit({ type: 'idle' });
  }

  async #prompt(opened: Opened, { text: message, images = [] }: Prompt): Promise<acp.PromptResponse> {
    const { agent, sessionId } = opened;
    const { guard } = this.#options;
    const text = guard
      ? await guard.prepare({ sessionId, mode: modeOf(opened), message }).catch((error) => {
          this.#process.stop({
            message: `${this.#vendor.name} could not be made to ask before each call, so the message was not sent.`,
            hint: 'Update it, then resume the session.',
            detail: messageOf(error),
            lasting: true,
          });
        })
      : message;
    // The agent had no turn to cancel while the guard was at work.
    if (text === undefined || this.#stream.interrupted) return { stopReason: 'cancelled' };
    const pictures = images.map((image) => ({ type: 'image' as const, ...image }));
    return agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...pictures] });
  }

  #count(tokens: { inputTokens: number; outputTokens: number } | undefined): void {
    if (!tokens) return;
    const reported = { ...tokens, costUsd: 0 };
    this.#host.emit({ type: 'usage', usage: usageSince(this.#totals ?? NO_USAGE, reported) });
    this.#totals &&= reported;
  }
}
