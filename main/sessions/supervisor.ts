import type { SessionStarter } from './launch/launcher.ts';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import { isLive, type Session } from '../../shared/session.ts';
import type { Answer } from '../../shared/request.ts';
import type { Item, NoticeItem } from '../../shared/transcript.ts';
import type { Adapter } from '../agents/adapter.ts';
import { closeItem, toStored } from './record/items.ts';
import type { JournalServices } from './record/journal.ts';
import { RECENT_MESSAGES, RecordedSession } from './record/recorded-session.ts';
import { checkEntry } from './record/check-entry.ts';
import { whyModeUnavailable } from './launch/checks.ts';
import { MessageQueue } from './run/message-queue.ts';
import type { SendOptions } from './run/prompt-delivery.ts';
import { CARRY_ON, Runner, type RunnerServices } from './run/runner.ts';

type SupervisorServices = RunnerServices & JournalServices;

const STOPPED = {
  state: 'stopped',
  activity: undefined,
  doing: undefined,
  turnStartedAt: undefined,
  quiet: undefined,
  background: undefined,
  restartAt: undefined,
  ports: undefined,
  problem: undefined,
} as const;

/** What the session was doing when the app ended. One that the person was stopping anyway gains no mark. */
function cutOffOf({ state, cutOff }: Session): Session['cutOff'] {
  if (state === 'stopping') return cutOff;
  return state === 'idle' || state === 'starting' ? 'idle' : 'mid-turn';
}

/** Every session, running or not. */
export class Supervisor implements SessionStarter {
  readonly #services: SupervisorServices;

  /** As last stored. A runner holds a newer version. */
  readonly #stored = new Map<string, Session>();
  readonly #runners = new Map<string, Runner>();
  #closing = false;

  constructor(services: SupervisorServices) {
    this.#services = services;
  }

  /** Loads the history, and closes whatever was open when the app last ended. */
  async open(): Promise<void> {
    const { store } = this.#services;
    const [sessions, unfinished] = await Promise.all([store.tables.sessions.all(), store.tables.items.unfinished()]);
    await store
      .commit((tx) => {
        tx.audit.expireWaiting();
        for (const { sessionId, item } of unfinished) tx.items.put(sessionId, toStored(closeItem(item)));
        for (const found of sessions) {
          if (found.importing) {
            tx.sessions.remove(found.id);
            continue;
          }
          const session: Session = isLive(found.state) ? { ...found, ...STOPPED, cutOff: cutOffOf(found) } : found;
          if (session !== found) tx.sessions.put(session);
          this.#stored.set(session.id, session);
        }
      })
      // On a full disk the history can still be read, and the next start closes what is open.
      .catch((error) => this.#services.log.error('Could not close the last run', error));
  }

  byId(): Map<string, Session> {
    return new Map(this.all().map((session) => [session.id, session]));
  }

  all(): Session[] {
    return [...this.#stored.keys()].map((id) => this.session(id));
  }

  running(): Session[] {
    return [...this.#runners.values()]
      .map((runner) => runner.record.session)
      .filter((session) => isLive(session.state));
  }

  has(id: string): boolean {
    return this.#stored.has(id);
  }

  session(id: string): Session {
    const session = this.#runners.get(id)?.record.session ?? this.#stored.get(id);
    if (!session)
      throw new ProblemError({ message: 'That session does not exist.', hint: 'Choose one from the sidebar.' });
    return session;
  }

  /** Waits for a session that is on its way out, so that one session never has two runners. */
  async isRunning(id: string): Promise<boolean> {
    const runner = this.#runners.get(id);
    if (!runner) return false;
    const { state } = runner.record.session;
    if (isLive(state) && state !== 'stopping') return true;
    await runner.finished;
    return false;
  }

  /** For a session that is stored and has passed the launch checks. */
  async start(session: Session, adapter: Adapter): Promise<RecordedSession> {
    const { store, feed, rules, breaker } = this.#services;
    const { id } = session;
    const [itemCount, messages] = await Promise.all([
      store.tables.items.count(id),
      store.tables.items.lastMessages(id, RECENT_MESSAGES, session.rewound),
      rules.loadGrants(id),
    ]);
    if (this.#closing) throw new ProblemError({ message: 'Gatehouse is quitting.' });
    breaker.reset(session);
    const record = new RecordedSession(this.#services, session, itemCount);
    record.recentMessages = messages;
    const runner = new Runner(this.#services, record, adapter);
    this.#stored.set(id, session);
    this.#runners.set(id, runner);
    feed.sessionChanged(session);
    void runner.finished.then(() => {
      this.#stored.set(id, runner.record.session);
      this.#runners.delete(id);
    });
    // The window must know the session before it is told to show it.
    feed.flush();
    return runner.record;
  }

  /** For a stopped session that has just been stored. */
  add(session: Session): void {
    this.#stored.set(session.id, session);
    this.#services.feed.sessionChanged(session);
    this.#services.feed.flush();
  }

  async whenReady(id: string): Promise<boolean> {
    return (await this.#runners.get(id)?.ready) ?? false;
  }

  async send(id: string, text: string, options?: SendOptions): Promise<void> {
    const runner = this.#runners.get(id);
    if (!runner)
      throw new ProblemError({
        message: 'This session is not running.',
        hint: 'Resume it, then send your message again.',
      });
    await runner.send(text, options);
  }

  carryOn(id: string): void {
    this.#runners.get(id)?.sendAutomatic(CARRY_ON);
  }

  /** Resolves once the answer is on disk. False when the request is not waiting. */
  async answer(requestId: string, answer: Answer): Promise<boolean> {
    const { pending } = this.#services;
    const request = pending.get(requestId);
    if (!request || !pending.answer(requestId, answer)) return false;
    await this.#runners.get(request.sessionId)?.gate.whenRecorded(requestId);
    return true;
  }

  runner(id: string): Runner | undefined {
    return this.#runners.get(id);
  }

  /** Changes a session, whether it runs or not. */
  async change(id: string, change: Partial<Session>): Promise<void> {
    const journal = this.#runners.get(id)?.record.journal;
    if (journal) {
      journal.patch(change);
      return journal.save();
    }
    const session = { ...this.session(id), ...change };
    this.#stored.set(id, session);
    this.#services.feed.sessionChanged(session);
    await this.#services.store.tables.sessions.put(session);
  }

  /** Adds a notice to a session's transcript, whether it runs or not. */
  async note(id: string, problem: Problem, level: NoticeItem['level'] = 'info'): Promise<void> {
    const count = await this.#services.store.tables.items.count(id);
    const record = this.#runners.get(id)?.record ?? new RecordedSession(this.#services, this.session(id), count);
    record.timeline.notice(level, problem);
    await record.journal.save();
  }

  /** Changes what a session's agent remembers, whether it runs or not. */
  async changeMemory(id: string, change: (record: RecordedSession) => void): Promise<void> {
    const count = await this.#services.store.tables.items.count(id);
    const runner = this.#runners.get(id);
    if (runner) return runner.changeMemory(change);
    const record = new RecordedSession(this.#services, this.session(id), count);
    change(record);
    this.#stored.set(id, record.session);
    await record.journal.commit();
  }

  /** A session's queue, whether it runs or not. */
  queue(id: string): MessageQueue {
    const change = async (fields: Partial<Session>): Promise<void> => {
      await this.change(id, fields);
      this.#runners.get(id)?.queue.sendNext();
    };
    return new MessageQueue({ session: () => this.session(id), change }, this.#services.store);
  }

  /** Resolves once the session has stopped. */
  async end(id: string): Promise<void> {
    this.stop(id);
    await this.#runners.get(id)?.finished;
  }

  /** Stops a session and takes it off the list. Its record is the caller's to remove. */
  async forget(id: string): Promise<void> {
    this.session(id);
    await this.end(id);
    this.#stored.delete(id);
    this.#services.feed.sessionRemoved(id);
  }

  pause(paused: boolean): void {
    for (const runner of this.#runners.values()) runner.pause(paused);
  }

  interrupt(id: string): void {
    this.#runners.get(id)?.interrupt();
  }

  stop(id: string): void {
    this.#runners.get(id)?.stop();
  }

  /** Resolves once all that a running session has recorded so far is on disk. */
  async flush(id: string): Promise<void> {
    await this.#runners.get(id)?.record.journal.save();
  }

  /** A page of the transcript: from an item on, or its end. */
  async items(id: string, from?: number): Promise<Item[]> {
    await this.flush(id);
    return this.#services.store.tables.items.page(id, from);
  }

  async wholeItem(id: string, seq: number): Promise<Item> {
    await this.flush(id);
    const item = await this.#services.store.tables.items.whole(id, seq);
    if (!item) throw new ProblemError({ message: 'That part of the transcript is not stored.' });
    return item;
  }

  /** Holds running sessions to settings that have just changed. */
  applySettings(): void {
    for (const runner of this.#runners.values()) {
      const obstacle = whyModeUnavailable(
        runner.record.session,
        this.#services.settings().values,
        runner.adapter.capabilities,
      );
      if (obstacle) {
        runner.record.journal.patch({ mode: 'ask' });
        runner.record.timeline.notice('warning', { message: obstacle });
        const decision = { outcome: 'denied', by: 'gatehouse', reason: obstacle } as const;
        const entry = checkEntry(runner.record.session, 'mode', decision, this.#services.clock.now());
        void runner.record.journal.save((tx) => tx.audit.put(entry));
      }
      void runner.gate.reconsider();
    }
  }

  async close(): Promise<void> {
    this.#closing = true;
    const runners = [...this.#runners.values()];
    for (const runner of runners) {
      if (isLive(runner.record.session.state)) runner.record.journal.patch({ cutOff: cutOffOf(runner.record.session) });
      runner.stop();
    }
    await Promise.all(runners.map((runner) => runner.finished));
  }
}
