import { z } from 'zod';
import type { Problem } from '../../../shared/problem.ts';
import { isLive, type Session } from '../../../shared/session.ts';
import type { Cancel } from '../../common/clock.ts';
import { secureAddress } from '../outbox/address.ts';
import type { Endpoint, Handler } from '../outbox/endpoint.ts';
import type { HubContext, HubListener, HubParts } from './context.ts';
import { SessionLink } from './session-link.ts';
import { SupervisorLink } from './supervisor-link.ts';

/** The most that the hub's inventory holds. */
const MOST_MIRRORED = 64;
/** How long a socket stays open after its session, for the last messages. */
const LINGER_MS = 10_000;

const finishedTurn = z.object({ item: z.int(), folder: z.string(), agent: z.string() });

/** Mirrors this computer's sessions to a remo-code hub. */
export class HubBridge implements Endpoint {
  readonly #context: HubContext;
  readonly #supervisor: SupervisorLink;
  /** By folder, since the hub keeps one session per folder. */
  readonly #links = new Map<string, SessionLink>();
  readonly #lingering = new Map<string, Cancel>();
  /** Local sessions that the hub has let go of, until their next message. */
  readonly #detached = new Set<string>();
  readonly #unsubscribe: Cancel[];

  constructor(parts: HubParts, url: string, key: string, listener: HubListener) {
    const { feed, pending, supervisor } = parts;
    this.#context = { ...parts, key, listener, address: secureAddress(url, '/ws/agent', 'ws') };
    this.#supervisor = new SupervisorLink(this.#context, () => [...this.#links.values()]);
    this.#unsubscribe = [
      feed.listen({
        mirrors: (sessionId) => this.#linkOf(sessionId) !== undefined,
        session: (session) => this.#sessionChanged(session),
        item: (sessionId, item) => {
          if (item.kind === 'prompt' && item.delivery === 'queued' && this.#detached.delete(sessionId))
            this.#sessionChanged(supervisor.session(sessionId));
          this.#linkOf(sessionId)?.showItem(item);
        },
      }),
      pending.listen({
        opened: (request) => this.#linkOf(request.sessionId)?.offer(request),
        closed: ({ id, sessionId }) => this.#linkOf(sessionId)?.withdraw(id),
      }),
    ];
    for (const session of supervisor.running()) this.#sessionChanged(session);
  }

  get problem(): Problem | undefined {
    return this.#supervisor.socket.problem;
  }

  readonly deliver: Handler = async ({ payload, sessionId, key, progress }, { saveProgress }) => {
    const { item, folder, agent } = finishedTurn.parse(payload);
    const text = await this.#context.store.tables.items.replyOfTurn(sessionId, item);
    if (text === '') return;
    const link = this.#open({ folder, agentId: agent });
    if (!link.sessionId) this.#linger(folder);
    await link.deliver(text, key, typeof progress === 'number' ? progress : 0, saveProgress);
  };

  close(): void {
    for (const cancel of [...this.#unsubscribe, ...this.#lingering.values()]) cancel();
    for (const link of [this.#supervisor, ...this.#links.values()]) link.close();
  }

  #linkOf(sessionId: string): SessionLink | undefined {
    return [...this.#links.values()].find((link) => link.sessionId === sessionId);
  }

  #open(about: Pick<Session, 'folder' | 'agentId'>): SessionLink {
    const link =
      this.#links.get(about.folder) ?? new SessionLink(this.#context, about, () => this.#dismissed(about.folder));
    this.#links.set(about.folder, link);
    return link;
  }

  #linger(folder: string): void {
    this.#lingering.get(folder)?.();
    this.#lingering.set(
      folder,
      this.#context.clock.after(LINGER_MS, () => !this.#links.get(folder)?.sessionId && this.#drop(folder)),
    );
  }

  #drop(folder: string): void {
    this.#links.get(folder)?.close();
    this.#links.delete(folder);
  }

  #dismissed(folder: string): void {
    const { supervisor } = this.#context;
    const id = this.#links.get(folder)?.sessionId;
    this.#drop(folder);
    if (!id) return;
    this.#detached.add(id);
    this.#supervisor.showRun({ ...supervisor.session(id), state: 'stopped' });
    if (supervisor.session(id).hubRunId) supervisor.stop(id);
  }

  #sessionChanged(session: Session): void {
    const { id, folder, state } = session;
    // The hub knows a session by its folder, so one that has entered a worktree leaves its link.
    for (const [former, link] of this.#links) {
      if (former === folder || link.sessionId !== id) continue;
      link.mirror(undefined);
      this.#linger(former);
    }
    const free = !this.#links.get(folder)?.sessionId && (this.#links.has(folder) || this.#links.size < MOST_MIRRORED);
    if (isLive(state) && free && !this.#detached.has(id) && this.#context.repos.originOf(session.repoPath) !== 'demo')
      this.#open(session).mirror(id);
    if (!isLive(state)) this.#detached.delete(id);
    const link = this.#linkOf(id);
    if (!link) return;
    link.showState(session);
    this.#supervisor.showRun(session);
    if (isLive(state)) return;
    link.mirror(undefined);
    this.#linger(folder);
    for (const other of this.#context.supervisor.running())
      if (other.folder === folder && other.id !== id) this.#sessionChanged(other);
  }
}
