import { type Problem, ProblemError, problemOf } from '../../../shared/problem.ts';
import type { Adapter, AgentEvent, Connection, StartOptions, Verdict } from '../../agents/adapter.ts';
import type { AgentRegistry } from '../../agents/registry.ts';
import { type Log, prefixed } from '../../common/log.ts';
import { kindOfPath } from '../../common/paths.ts';
import type { GatedSession } from '../../gate/decision-recorder.ts';
import { type GateServices, SessionGate } from '../../gate/session-gate.ts';
import type { Store } from '../../store/store.ts';

export interface AgentRunServices extends GateServices {
  agents: Pick<AgentRegistry, 'environment'>;
  store: Store;
}

interface Listener {
  heard(event: AgentEvent): void;
  answered(verdict: Verdict): void;
}

export async function folderGone(folder: string): Promise<Problem | undefined> {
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
  readonly #connection: Promise<Connection | void>;
  readonly #log: Log;
  #over = false;

  constructor(adapter: Adapter, session: GatedSession, services: AgentRunServices, listener: Listener) {
    const gate = (this.gate = new SessionGate(session, services));
    this.#log = prefixed(services.log, `[${session.current().id}]`);
    const emit = (event: AgentEvent): void => {
      if (this.#over) return;
      this.#over = event.type === 'exit';
      listener.heard(event);
    };
    this.#connection = this.#options(adapter, session, services)
      .then((options) =>
        adapter.start(options, {
          emit,
          screen: (call) => gate.screen(call),
          async approve(call, how) {
            const verdict = await gate.approve(call, how);
            listener.answered(verdict);
            return verdict;
          },
          ask: (question, signal) => gate.ask(question, signal),
          usesOwnReviewer: () => session.current().mode === 'reviewer',
          reviewed: (id, call, review) => gate.reviewed(id, call, review),
        }),
      )
      .catch((error) =>
        emit({ type: 'exit', problem: { ...problemOf(error), lasting: error instanceof ProblemError } }),
      );
  }

  /** Does nothing if the agent never started. */
  async use(action: (connection: Connection) => void | Promise<void>): Promise<void> {
    const connection = await this.#connection;
    if (connection && !this.#over) await action(connection);
  }

  tell(action: (connection: Connection) => void): void {
    this.use(action).catch((error) => this.#log.error('The agent could not be told', error));
  }

  async #options(adapter: Adapter, session: GatedSession, { agents, store }: AgentRunServices): Promise<StartOptions> {
    const { id, folder, model } = session.current();
    const [gone, environment, resumeToken] = await Promise.all([
      folderGone(folder),
      agents.environment(adapter.id),
      store.tables.sessions.resumeToken(id),
    ]);
    if (gone) throw new ProblemError(gone);
    return { ...environment, log: this.#log, folder, model, resumeToken };
  }
}
