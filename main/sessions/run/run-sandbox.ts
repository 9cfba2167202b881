import { once } from 'node:events';
import { type Problem, ProblemError, problemOf } from '../../../shared/problem.ts';
import type { Adapter, StartOptions } from '../../agents/adapter.ts';
import type { Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Environment } from '../../process/run-program.ts';
import type { NamedProgram } from '../../terminal/terminals.ts';
import type { RuleBook } from '../../gate/rule-book.ts';
import type { SessionGate } from '../../gate/session-gate.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { SessionSandbox } from '../../sandbox/session-sandbox.ts';
import { checkEntry } from '../record/check-entry.ts';
import type { SandboxAccess } from './sandbox-access.ts';
import type { RecordedSession } from '../record/recorded-session.ts';
import { sandboxHostFor } from './sandbox-host.ts';

export interface RunSandboxServices {
  sandboxes: Sandboxes;
  sandboxAccess: SandboxAccess;
  rules: RuleBook;
  clock: Clock;
  log: Log;
}

export interface ContainedProgram {
  program: Omit<NamedProgram, 'name'>;
  /** For when it has ended. It never rejects. */
  release(): Promise<void>;
}

/** The sandbox of one agent process, from before it starts until after it has exited. */
export class RunSandbox {
  readonly #adapter: Adapter;
  readonly #record: RecordedSession;
  readonly #gate: SessionGate;
  readonly #services: RunSandboxServices;
  /** Those for commands that run above the session's folder. */
  readonly #wider = new Set<SessionSandbox>();
  #sandbox?: SessionSandbox;
  #env: Environment = {};
  #closed = false;

  constructor(adapter: Adapter, record: RecordedSession, gate: SessionGate, services: RunSandboxServices) {
    this.#adapter = adapter;
    this.#record = record;
    this.#gate = gate;
    this.#services = services;
    gate.events.once('escaped', () => this.#onEscape());
  }

  /** Opens the sandbox, if the session wants it, and returns the options that lead the agent's commands into it. */
  async open(options: StartOptions, stopped: AbortSignal): Promise<StartOptions> {
    const { sandboxes, sandboxAccess, rules } = this.#services;
    const { journal } = this.#record;
    const { sandboxNext } = this.#record.session;
    if (sandboxNext !== undefined) journal.patch({ sandbox: sandboxNext || undefined, sandboxNext: undefined });
    const { session } = this.#record;
    if (!session.sandbox) return options;
    try {
      journal.patch({ activity: 'Preparing the sandbox' });
      stopped.throwIfAborted();
      await Promise.race([sandboxAccess.require(session, this.#adapter), once(stopped, 'abort')]);
      stopped.throwIfAborted();
      this.#sandbox = await sandboxes.open(
        session,
        options.env,
        sandboxHostFor(this.#record, this.#gate, rules),
        stopped,
      );
    } catch (error) {
      if (stopped.aborted) throw error;
      this.#goWithout(problemOf(error));
      return options;
    } finally {
      journal.patch({ activity: undefined });
    }
    this.#env = options.env;
    this.#gate.containment.sandbox = this.#sandbox;
    return { ...options, env: this.#sandbox.agentEnvironment, sandbox: this.#sandbox.entrance };
  }

  agentIdle(): void {
    this.#sandbox?.agentIdle();
  }

  /**
   * Leads a command of the person's into the sandbox. Nothing if there is none now. A monorepo's set-up runs at its top,
   * which a session in a sub-folder cannot write, so that gets a sandbox of its own.
   */
  async contain(command: string, folder: string): Promise<ContainedProgram | undefined> {
    const { sandboxes, rules } = this.#services;
    const { session } = this.#record;
    let sandbox = this.#closed ? undefined : this.#gate.containment.sandbox;
    if (!sandbox) return undefined;
    if (folder !== session.folder) {
      const scope = { ...session, id: `${session.id}-top`, folder };
      sandbox = await sandboxes.open(scope, this.#env, sandboxHostFor(this.#record, this.#gate, rules));
      this.#wider.add(sandbox);
    }
    const used = sandbox;
    const { release, ...program } = used.wrap(command, folder);
    const { LD_LIBRARY_PATH } = used.agentEnvironment;
    return {
      program: { ...program, env: LD_LIBRARY_PATH === undefined ? {} : { LD_LIBRARY_PATH } },
      release: async () => {
        release();
        if (this.#wider.delete(used)) await this.#end(used);
      },
    };
  }

  async syncPorts(): Promise<void> {
    await this.#sandbox?.syncPorts();
  }

  async close(): Promise<void> {
    this.#closed = true;
    const all = [this.#sandbox, ...this.#wider];
    this.#wider.clear();
    await Promise.all(all.map((sandbox) => this.#end(sandbox)));
  }

  async #end(sandbox: SessionSandbox | undefined): Promise<void> {
    await sandbox?.close().catch((error) => this.#services.log.error('Could not close the sandbox', error));
  }

  #goWithout(problem: Problem): void {
    if (this.#record.session.mode === 'unattended')
      throw new ProblemError({ ...problem, message: `An unattended session needs its sandbox. ${problem.message}` });
    this.#switchOff('warning', { ...problem, message: `This session runs without the sandbox. ${problem.message}` });
  }

  #onEscape(): void {
    this.#services.sandboxAccess.distrust(this.#adapter);
    this.#record.journal.patch({ mode: 'ask' });
    this.#switchOff('error', {
      message: `${this.#adapter.name} ran a command outside the sandbox, so this session now asks you, with the sandbox off.`,
      hint: 'The command is recorded as unreviewed. An update of the agent, or one of its settings, may have changed how it starts commands.',
    });
  }

  #switchOff(level: 'warning' | 'error', problem: Problem): void {
    const { journal, timeline, session } = this.#record;
    journal.patch({ sandbox: undefined, sandboxNext: undefined });
    timeline.notice(level, problem);
    const decision = { outcome: 'denied', by: 'gatehouse', reason: problem.message } as const;
    const entry = checkEntry(session, 'sandbox', decision, this.#services.clock.now());
    void journal.save((tx) => tx.audit.put(entry));
  }
}
