import { ProblemError } from '../../shared/problem.ts';
import { isLive, type Session } from '../../shared/session.ts';
import type { Item } from '../../shared/transcript.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { AgentRegistry } from '../agents/registry.ts';
import { closeItem, toStored } from './items.ts';
import { obstacleToMode } from './launch-checks.ts';
import { Runner, type RunnerServices } from './runner.ts';

/** Every session, running or not. */
export class Supervisor {
  readonly #services: RunnerServices;
  readonly #agents: AgentRegistry;
  /** As last stored. A runner holds a newer version. */
  readonly #stored = new Map<string, Session>();
  readonly #runners = new Map<string, Runner>();
  #closing = false;

  constructor(services: RunnerServices, agents: AgentRegistry) {
    this.#services = services;
    this.#agents = agents;
  }

  /** Loads the history, and closes whatever was open when the app last ended. */
  async open(): Promise<void> {
    const { store } = this.#services;
    const [sessions, unfinished] = await Promise.all([store.tables.sessions.all(), store.tables.items.unfinished()]);
    await store.commit((tx) => {
      tx.audit.expireWaiting();
      for (const { sessionId, item } of unfinished) tx.items.put(sessionId, toStored(closeItem(item)));
      for (const found of sessions) {
        const session: Session = isLive(found.state)
          ? { ...found, state: 'stopped', activity: undefined, planning: undefined }
          : found;
        if (session !== found) tx.sessions.put(session);
        this.#stored.set(session.id, session);
      }
    });
  }

  all(): Session[] {
    return [...this.#stored.keys()].map((id) => this.session(id));
  }

  running(): Session[] {
    return [...this.#runners.values()]
      .map((runner) => runner.journal.session)
      .filter((session) => isLive(session.state));
  }

  session(id: string): Session {
    const session = this.#runners.get(id)?.journal.session ?? this.#stored.get(id);
    if (!session)
      throw new ProblemError({ message: 'That session does not exist.', hint: 'Choose one from the sidebar.' });
    return session;
  }

  /** Waits for a session that is on its way out, so that one session never has two runners. */
  async isRunning(id: string): Promise<boolean> {
    const runner = this.#runners.get(id);
    if (!runner) return false;
    const { state } = runner.journal.session;
    if (isLive(state) && state !== 'stopping') return true;
    await runner.finished;
    return false;
  }

  /** For a session that is stored and has passed the launch checks. */
  async start(session: Session, adapter: Adapter): Promise<Runner> {
    const { store, feed } = this.#services;
    const { id, folder, model } = session;
    const [itemCount, resumeToken, surroundings] = await Promise.all([
      store.tables.items.count(id),
      store.tables.sessions.resumeToken(id),
      this.#agents.surroundings(adapter.id),
      this.#services.rules.loadGrants(id),
    ]);
    if (this.#closing) throw new ProblemError({ message: 'Gatehouse is quitting.' });
    feed.sessionChanged(session);
    const runner = new Runner(this.#services, {
      session,
      itemCount,
      adapter,
      connect: (host) => adapter.start({ ...surroundings, folder, model, resumeToken }, host),
    });
    this.#stored.set(id, session);
    this.#runners.set(id, runner);
    void runner.finished.then(() => {
      this.#stored.set(id, runner.journal.session);
      this.#runners.delete(id);
    });
    // The window must know the session before it is told to show it.
    feed.flush();
    return runner;
  }

  async send(id: string, text: string): Promise<void> {
    const runner = this.#runners.get(id);
    if (!runner)
      throw new ProblemError({
        message: 'This session is not running.',
        hint: 'Resume it, then send your message again.',
      });
    await runner.send(text);
  }

  interrupt(id: string): void {
    this.#runners.get(id)?.interrupt();
  }

  stop(id: string): void {
    this.#runners.get(id)?.stop();
  }

  /** A page of the transcript: from an item on, or its end. */
  async items(id: string, from?: number): Promise<Item[]> {
    await this.#runners.get(id)?.journal.save();
    return this.#services.store.tables.items.page(id, from);
  }

  async wholeItem(id: string, seq: number): Promise<Item> {
    await this.#runners.get(id)?.journal.save();
    const item = await this.#services.store.tables.items.whole(id, seq);
    if (!item) throw new ProblemError({ message: 'That part of the transcript is not stored.' });
    return item;
  }

  /** Holds running sessions to settings that have just changed. */
  applySettings(): void {
    for (const runner of this.#runners.values()) {
      const obstacle = obstacleToMode(
        runner.journal.session.mode,
        this.#services.settings().values,
        runner.adapter.capabilities,
      );
      if (obstacle) {
        runner.journal.patch({ mode: 'ask' });
        runner.notice('warning', { message: obstacle });
      }
      void runner.reconsider();
    }
  }

  async close(): Promise<void> {
    this.#closing = true;
    const runners = [...this.#runners.values()];
    for (const runner of runners) runner.stop();
    await Promise.all(runners.map((runner) => runner.finished));
  }
}
