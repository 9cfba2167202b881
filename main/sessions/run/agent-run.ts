import { type Problem, ProblemError, problemOf } from '../../../shared/problem.ts';
import type { Adapter, AgentEvent, AgentHost, Connection, StartOptions, Verdict } from '../../agents/adapter.ts';
import type { AgentRegistry } from '../../agents/registry.ts';
import { type Log, prefixed } from '../../common/log.ts';
import { kindOfPath } from '../../common/paths.ts';
import { type GateServices, SessionGate } from '../../gate/session-gate.ts';
import type { WorktreePorts } from '../../repos/worktree-ports.ts';
import type { Store } from '../../store/store.ts';
import { recordEvent } from '../record/record-event.ts';
import type { RecordedSession } from '../record/recorded-session.ts';
import { BackgroundWork } from './background-work.ts';
import { Recap } from './recap.ts';
import { RunSandbox, type RunSandboxServices } from './run-sandbox.ts';

export interface AgentRunServices extends GateServices, RunSandboxServices {
  sandboxes: RunSandboxServices['sandboxes'];
  agents: Pick<AgentRegistry, 'environment'>;
  store: Store;
  ports: WorktreePorts;
}

export interface AgentRunListener {
  /** The event is in the session's record by now. */
  onEvent(event: AgentEvent): void;
  onVerdict(verdict: Verdict): void;
  /** It never rejects. No call is judged until it has resolved. */
  onMoved(folder: string): Promise<void>;
  /** Not called once the agent has exited, so the last count is the one at its exit. */
  onWaitingChanged(count: number): void;
}

export async function missingFolderProblem(folder: string): Promise<Problem | undefined> {
  if ((await kindOfPath(folder)) === 'folder') return undefined;
  return {
    message: `${folder} is not there any more.`,
    hint: 'If it was moved, add the folder again from its new place.',
    lasting: true,
  };
}

/** One process of a session's agent, with a gate of its own: no request outlives the process that made it. */
export class AgentRun {
  readonly gate: SessionGate;
  readonly sandbox: RunSandbox;
  readonly #background: BackgroundWork;
  readonly recap: Recap;
  /** True once the session has left this process's conversation. Nothing that it says is recorded any more. */
  outdated = false;
  readonly #record: RecordedSession;
  readonly #listener: AgentRunListener;
  readonly #connection: Promise<Connection | void>;
  readonly #agentName: string;
  readonly #log: Log;
  readonly #stopped = new AbortController();
  #exited = false;
  #held?: Promise<void>;

  constructor(adapter: Adapter, record: RecordedSession, services: AgentRunServices, listener: AgentRunListener) {
    this.#record = record;
    this.#listener = listener;
    this.#log = prefixed(services.log, `[${record.session.id}]`);
    this.#background = new BackgroundWork(record.journal, services.clock);
    this.#agentName = adapter.name;
    this.recap = new Recap(record, services.store);
    this.gate = new SessionGate(record, adapter, services);
    this.gate.events.on('waiting', (count) => {
      if (!this.#exited) listener.onWaitingChanged(count);
    });
    this.sandbox = new RunSandbox(adapter, record, this.gate, services);
    this.#connection = this.#startOptions(adapter, services)
      .then((options) => this.sandbox.open(options, this.#stopped.signal))
      .then((options) => adapter.start(options, this.#host()))
      .catch((error) =>
        this.#receive({ type: 'exit', problem: { ...problemOf(error), lasting: error instanceof ProblemError } }),
      );
  }

  /** Does nothing if the agent never started, or has exited. */
  async withConnection(action: (connection: Connection) => void | Promise<void>): Promise<void> {
    const connection = await this.#connection;
    if (connection && !this.#exited) await action(connection);
  }

  /** Like `withConnection`, for a caller that does not wait. A failure is logged. */
  tell(action: (connection: Connection) => void): void {
    this.withConnection(action).catch((error) => this.#log.error('The agent could not be told', error));
  }

  get backgroundTasks(): number {
    return this.#background.tasks.length;
  }

  /** Nothing for a task that has ended. */
  async taskOutput(id: string): Promise<string | undefined> {
    const task = this.#background.tasks.find((each) => each.id === id);
    if (!task) return undefined;
    return task.kind === 'subagent' ? this.#background.stepsOf(task) : (await this.#connection)?.background?.output(id);
  }

  async stopTask(id: string): Promise<void> {
    if (this.#background.tasks.some((task) => task.id === id))
      await this.withConnection((connection) => connection.background?.stop(id));
  }

  /** No call is judged until `work` has resolved. It must not reject. */
  holdCalls(work: () => Promise<void>): void {
    const held = (this.#held = Promise.resolve(this.#held).then(work));
    void held.then(() => {
      if (this.#held === held) this.#held = undefined;
    });
  }

  /** Ends the agent, or gives up the wait for its sandbox. */
  stop(): void {
    this.#stopped.abort();
    this.tell((connection) => connection.stop());
  }

  #host(): AgentHost {
    const { gate } = this;
    return {
      emit: (event) => this.#receive(event),
      screen: (call) => (this.#held ? this.#held.then(() => gate.screen(call)) : gate.screen(call)),
      approve: async (call, options) => {
        if (this.#held) await this.#held;
        const verdict = await gate.approve(call, options);
        this.#listener.onVerdict(verdict);
        return verdict;
      },
      ask: (question, signal) => gate.ask(question, signal),
      // Only the gate can hold an agent to reading.
      usesOwnReviewer: () => this.#record.session.mode === 'reviewer' && !this.#record.session.planning,
      reviewed: (id, call, review) => gate.reviewed(id, call, review),
    };
  }

  #receive(event: AgentEvent): void {
    if (this.#exited || (this.outdated && event.type !== 'exit')) return;
    if (event.type === 'fork-failed') this.recap.forkFailed(this.#agentName, event.detail);
    this.#background.follow(event);
    if (event.type === 'tool-end') this.gate.callEnded(event);
    if (event.type === 'moved') this.holdCalls(() => this.#listener.onMoved(event.folder));
    if (event.type === 'idle') this.sandbox.agentIdle();
    if (event.type === 'exit') this.#exited = true;
    else recordEvent(this.#record, event);
    this.#listener.onEvent(event);
  }

  async #startOptions(adapter: Adapter, { agents, store, ports }: AgentRunServices): Promise<StartOptions> {
    const { id, folder, model, effort } = this.#record.session;
    const saved = this.#record.journal.save();
    const [missing, environment, variables, resumeToken] = await Promise.all([
      missingFolderProblem(folder),
      agents.environment(adapter.id, folder, this.#stopped.signal),
      ports.variables(folder),
      saved.then(() => store.tables.sessions.resumeToken(id)),
      saved.then(() => this.recap.load()),
    ]);
    if (missing) throw new ProblemError(missing);
    return {
      ...environment,
      env: { ...environment.env, ...variables },
      log: this.#log,
      folder,
      model,
      effort,
      resumeToken,
    };
  }
}
