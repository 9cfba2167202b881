import { randomUUID } from 'node:crypto';
import type { OutsideSummary } from '../../shared/calls/outside-sessions.ts';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { NO_USAGE, type Session } from '../../shared/session.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Batch, OutsideSession } from '../agents/history/history.ts';
import { HISTORIES } from '../agents/history/load.ts';
import { resumeCommand } from '../agents/history/resume.ts';
import type { AgentRegistry } from '../agents/registry.ts';
import { resumeTokenFor, sessionIdOf, sourceIdOf } from '../agents/resume-state.ts';
import type { Clock } from '../common/clock.ts';
import { Serial } from '../common/serial.ts';
import type { Store } from '../store/store.ts';
import { type Imported, importNotice, importTranscript } from './launch/import-transcript.ts';
import type { Supervisor } from './supervisor.ts';

interface Dependencies {
  supervisor: Supervisor;
  agents: AgentRegistry;
  store: Store;
  clock: Clock;
  settings: () => Settings;
  platform: NodeJS.Platform;
}

interface Saved extends OutsideSession {
  read(): AsyncIterable<Batch>;
}

/** Two processes must not write one conversation, so one that is open elsewhere is copied. */
function takingUp(
  { id, running, updatedAt }: Saved,
  { end, until }: Imported,
): { token: string; fields: Partial<Session> } {
  return {
    token: resumeTokenFor(id, running ? {} : undefined),
    fields: {
      recap: running ? { from: end, to: end } : undefined,
      inTerminalSince: Math.max(until, running ? 0 : updatedAt),
    },
  };
}

/** Moves conversations between Gatehouse and the agents' own CLIs. */
export class OutsideSessions {
  readonly #deps: Dependencies;
  /** So that a second click finds what the first has imported. */
  readonly #serial = new Serial();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async list(folder: string, agentId: string): Promise<OutsideSummary[]> {
    const [saved, owners] = await Promise.all([this.#saved(folder, agentId), this.#owners(folder, agentId)]);
    return saved
      .filter(({ id }) => !owners.has(id))
      .map(({ id, title, updatedAt, branch, running }) => ({ agentId, id, title, updatedAt, branch, running }));
  }

  import(folder: string, agentId: string, id: string): Promise<string> {
    return this.#serial.run(async () => {
      const owner = (await this.#owners(folder, agentId)).get(id);
      if (owner) return owner;
      const saved = (await this.#saved(folder, agentId)).find((each) => each.id === id);
      if (saved) return this.#importAsNew(folder, agentId, saved);
      throw new ProblemError({ message: 'That session is not there any more.', hint: 'Choose another.' });
    });
  }

  async command(id: string): Promise<string> {
    const { supervisor, agents, store, platform } = this.#deps;
    const { agentId, folder, recap } = supervisor.session(id);
    const adapter = agents.adapter(agentId);
    await supervisor.flush(id);
    const [token, { configuredPath }] = await Promise.all([
      store.tables.sessions.resumeToken(id),
      agents.environment(agentId),
    ]);
    const program = configuredPath?.trim() ? (await agents.detection(adapter)).path : undefined;
    const command = resumeCommand({ cli: adapter.capabilities.resumesAs ?? '', token, folder, platform, program });
    if (command && !recap) return command;
    throw new ProblemError({
      message: `${adapter.name} has no copy of this conversation as it is now.`,
      hint: 'Send a message here first.',
    });
  }

  async handToTerminal(id: string): Promise<void> {
    const { supervisor, store, clock } = this.#deps;
    await supervisor.end(id);
    // A token without totals, so that what is used in the terminal is not counted.
    const conversation = sessionIdOf(await store.tables.sessions.resumeToken(id));
    if (conversation) await store.tables.sessions.setResumeToken(id, resumeTokenFor(conversation));
    await supervisor.change(id, { inTerminalSince: supervisor.session(id).inTerminalSince ?? clock.now() });
  }

  /** For a session that is about to resume. It goes on without those turns if they cannot be read. */
  catchUp(id: string): Promise<void> {
    const { supervisor } = this.#deps;
    return this.#serial.run(async () => {
      const { inTerminalSince } = supervisor.session(id);
      if (inTerminalSince === undefined || (await supervisor.isRunning(id))) return;
      await this.#importSince(supervisor.session(id), inTerminalSince).catch((error) =>
        supervisor.note(
          id,
          { message: 'What happened in the terminal could not be imported.', detail: messageOf(error) },
          'warning',
        ),
      );
    });
  }

  async #importAsNew(folder: string, agentId: string, saved: Saved): Promise<string> {
    const { supervisor, store, agents, settings } = this.#deps;
    const { defaultMode, sandbox, agents: own } = settings();
    const begun: Session = {
      id: randomUUID(),
      repoPath: folder,
      folder,
      agentId,
      title: saved.title,
      model: own[agentId]?.model?.trim() || undefined,
      mode: defaultMode,
      sandbox: sandbox.enabled || undefined,
      state: 'stopped',
      createdAt: saved.startedAt,
      updatedAt: saved.updatedAt,
      usage: NO_USAGE,
      conversationIds: saved.running ? undefined : [saved.id],
    };
    await store.tables.sessions.put({ ...begun, importing: true });
    const imported = await importTranscript(store, begun.id, saved.read()).catch(async (error) => {
      await store.tables.sessions.remove(begun.id);
      throw error;
    });
    const { token, fields } = takingUp(saved, imported);
    const session = { ...begun, ...fields, lastSaid: imported.lastSaid };
    await store.commit((tx) => {
      tx.sessions.put(session);
      tx.sessions.setResumeToken(session.id, token);
    });
    supervisor.add(session);
    await supervisor.note(session.id, importNotice(agents.adapter(agentId).name, imported, saved.running));
    return session.id;
  }

  async #importSince({ id, folder, agentId, lastSaid, recap }: Session, since: number): Promise<void> {
    const { supervisor, store, agents } = this.#deps;
    const conversation = sourceIdOf(await store.tables.sessions.resumeToken(id));
    const saved = (await this.#saved(folder, agentId)).find((each) => each.id === conversation);
    const wasRunning = recap !== undefined;
    if (!saved || (saved.updatedAt <= since && saved.running === wasRunning)) return;
    const before = await store.tables.items.count(id);
    const imported = await importTranscript(store, id, saved.read(), since);
    const { token, fields } = takingUp(saved, imported);
    await store.tables.sessions.setResumeToken(id, token);
    await supervisor.change(id, { ...fields, lastSaid: imported.lastSaid ?? lastSaid });
    if (imported.end > before || (saved.running && !wasRunning))
      await supervisor.note(id, importNotice(agents.adapter(agentId).name, imported, saved.running));
  }

  async #saved(folder: string, agentId: string): Promise<Saved[]> {
    const history = await HISTORIES.get(agentId)?.();
    if (!history) return [];
    const environment = await this.#deps.agents.environment(agentId);
    const all = await history.list(environment, folder);
    return all.map((session) => ({ ...session, read: () => history.read(environment, session) }));
  }

  /** The session that has had each conversation. The first release kept only the id in the resume token. */
  async #owners(folder: string, agentId: string): Promise<Map<string, string>> {
    const { supervisor, store } = this.#deps;
    const sessions = supervisor.all().filter((session) => session.repoPath === folder && session.agentId === agentId);
    const pairs = sessions.map(async ({ id, conversationIds }) => {
      const ids = conversationIds ?? [sessionIdOf(await store.tables.sessions.resumeToken(id)) ?? ''];
      return ids.map((conversation) => [conversation, id] as const);
    });
    return new Map((await Promise.all(pairs)).flat());
  }
}
