import { hostname } from 'node:os';
import { z } from 'zod';
import { isLive, type Session } from '../../../shared/session.ts';
import { head } from '../../../shared/text.ts';
import type { Cancel } from '../../common/clock.ts';
import { realTarget, withForwardSlashes } from '../../common/paths.ts';
import type { HubContext } from './context.ts';
import { remoteLaunch, startFrame } from './remote-launch.ts';
import { cliKindOf, type SessionLink } from './session-link.ts';
import { type Frame, HubSocket } from './socket.ts';

const HELLO_ACK_MS = 2000;
const INVENTORY_EVERY_MS = 10_000;
const REPOS_EVERY_TICKS = 30;
const NOT_ALLOWED = 'Gatehouse does not let the hub do this.';
const REFUSED_OPERATIONS: Record<string, string> = {
  'repo.clone': 'clone',
  'repo.pull': 'pull',
  'repo.branch_checkout': 'checkout',
};
const REFUSED_REQUESTS = ['supervisor.set_roots', 'supervisor.force_update', 'cloud_session.send'];

const runIdOf = ({ hubRunId, id }: Session): string => hubRunId ?? id;
const runStateOf = ({ state }: Session): string =>
  state === 'starting' || state === 'stopping' ? state : state === 'restarting' ? 'crashed' : 'running';

/** The one socket on which the hub lists repositories, and starts and stops runs. */
export class SupervisorLink {
  readonly socket: HubSocket;
  readonly #context: HubContext;
  readonly #links: () => SessionLink[];
  /** The state that the hub was last told, by session. */
  readonly #told = new Map<string, string>();
  readonly #starting = new Set<string>();
  #greeted = false;
  #cancel?: Cancel;

  constructor(context: HubContext, links: () => SessionLink[]) {
    this.#context = context;
    this.#links = links;
    this.socket = new HubSocket({
      ...context,
      auth: { api_key: context.key, role: 'supervisor', hostname: hostname(), project_dir: '__supervisor__' },
      longestRetryMs: 60_000,
      onReady: () => this.#hello(),
      onFrame: (frame) =>
        void this.#receive(frame).catch((error) =>
          context.log.warn(`Could not answer ${frame.type} from the hub`, error),
        ),
      onClose: () => {
        this.#greeted = false;
        this.#cancel?.();
        context.listener.changed();
      },
    });
  }

  close(): void {
    this.#cancel?.();
    this.socket.close();
  }

  showRun(session: Session): void {
    const { id, state: ours, problem } = session;
    const state = isLive(ours) ? runStateOf(session) : ours === 'failed' ? 'stopped' : 'idle';
    if (!this.#greeted || this.#told.get(id) === state) return;
    // A state with `last_exit` ends the hub's run, so a crash that will be restarted has none.
    const exit =
      ours === 'failed'
        ? { code: null, reason: 'circuit_open', stderr_tail: problem?.message }
        : { code: 0, reason: 'user_stop' };
    this.socket.send({
      type: 'supervisor.state',
      state,
      run_id: runIdOf(session),
      repo_path: withForwardSlashes(session.folder),
      last_exit: isLive(ours) ? undefined : exit,
    });
    if (isLive(ours)) this.#told.set(id, state);
    else this.#told.delete(id);
  }

  #hello(): void {
    const {
      settings: { values },
      version,
      clock,
      listener,
    } = this.#context;
    this.socket.send({
      type: 'supervisor.hello',
      version,
      os: process.platform,
      hostname: hostname(),
      roots: values.roots.slice(0, 50),
      capabilities: ['supervisor', 'agent'],
      allow_dangerous_skip_permissions: values.hub.allowUnattended && values.allowUnattended,
      restrict_to_git: values.requireGit,
      max_concurrent: values.maxConcurrent,
      audit_log_enabled: true,
    });
    // Frames that overtake the hello are lost, and its acknowledgement may never come.
    this.#cancel = clock.after(HELLO_ACK_MS, () => this.#greet());
    listener.changed();
  }

  #greet(): void {
    if (this.#greeted) return;
    this.#greeted = true;
    this.#showRuns();
    this.#tick(0);
  }

  #mirrored(): { link: SessionLink; session: Session }[] {
    return this.#links().flatMap((link) =>
      link.sessionId ? [{ link, session: this.#context.supervisor.session(link.sessionId) }] : [],
    );
  }

  #showRuns(): void {
    this.#told.clear();
    for (const { session } of this.#mirrored()) this.showRun(session);
    if (this.#told.size === 0) this.socket.send({ type: 'supervisor.state', state: 'idle' });
  }

  #tick(count: number): void {
    this.#cancel?.();
    this.#cancel = this.#context.clock.after(INVENTORY_EVERY_MS, () => this.#tick(count + 1));
    if (count % REPOS_EVERY_TICKS === 0) this.#listRepos();
    const sessions = this.#mirrored()
      .filter(({ link }) => link.hubSessionId)
      .map(({ link, session }) => ({
        session_id: link.hubSessionId,
        cli_kind: cliKindOf(session),
        project_dir: withForwardSlashes(session.folder),
        started_at: new Date(session.createdAt).toISOString(),
        last_activity_at: new Date(session.updatedAt).toISOString(),
        status:
          session.state === 'starting'
            ? 'spawning'
            : session.state === 'idle' || session.state === 'stopping'
              ? session.state
              : 'running',
      }));
    this.socket.send({ type: 'session_inventory', sessions });
  }

  #repos(): { path: string; name: string; branch?: string; dirty: boolean; isGit: boolean }[] {
    const listed = this.#context.repos
      .all()
      .filter(({ origin, status }) => origin !== 'demo' && status?.kind !== 'missing');
    return listed.map(({ path, name, status }) => ({
      path: withForwardSlashes(path),
      name,
      isGit: status?.kind !== 'plain',
      branch: status?.kind === 'git' ? status.branch : undefined,
      dirty: status?.kind === 'git' && status.changedFiles > 0,
    }));
  }

  #listRepos(): void {
    const repos = this.#repos()
      .slice(0, 2000)
      .map(({ path, branch, isGit }) => ({
        local_path: path,
        is_git_repo: isGit,
        is_worktree: false,
        worktree_parent_path: null,
        git_remote: null,
        git_origin_github: null,
        branch,
      }));
    this.socket.send({
      type: 'supervisor.repo_inventory',
      scanned_at: new Date(this.#context.clock.now()).toISOString(),
      repos,
    });
  }

  async #receive(frame: Frame): Promise<void> {
    const { type, req_id } = frame;
    const { repos, supervisor, listener } = this.#context;
    if (Object.hasOwn(REFUSED_OPERATIONS, type))
      return this.socket.send({
        type: 'repo.op_result',
        req_id,
        op: REFUSED_OPERATIONS[type],
        ok: false,
        error: NOT_ALLOWED,
      });
    if (REFUSED_REQUESTS.includes(type))
      return this.socket.send({ type: `${type}_ack`, req_id, ok: false, error: NOT_ALLOWED });
    switch (type) {
      case 'supervisor.hello_ack':
        return this.#greet();
      case 'repo.scan':
        return this.socket.send({
          type: 'repo.scan_result',
          req_id,
          repos: this.#repos()
            .slice(0, 500)
            .map(({ path, name, branch = null, dirty }) => ({ path, name, remote: null, branch, dirty })),
        });
      case 'supervisor.rescan_repos':
        await repos.rescan();
        this.#listRepos();
        return this.socket.send({ type: 'supervisor.rescan_ack', req_id, ok: true });
      case 'repo.list_branches':
        return this.socket.send({
          type: 'repo.op_result',
          req_id,
          op: 'list_branches',
          ...(await this.#branches(String(frame.repo_path))),
        });
      case 'session.start':
        return this.#start(startFrame.parse(frame));
      case 'session.stop':
        // "Every run" means those that the hub started.
        for (const session of supervisor.running())
          if (frame.run_id ? frame.run_id === runIdOf(session) : session.hubRunId) supervisor.stop(session.id);
        return;
      case 'session.status':
        return this.#showRuns();
      case 'key_rotated':
        return listener.rotateKey(z.string().min(1).parse(frame.new_api_key));
    }
  }

  /** Only the current branch is offered, since the hub may not check out another. */
  async #branches(given: string): Promise<object> {
    const { repos, git } = this.#context;
    const path = await realTarget(given);
    const status = (await repos.covers(path)) ? await git.status(path).catch(() => undefined) : undefined;
    return status?.kind === 'git'
      ? { ok: true, data: { branches: [status.branch], current: status.branch } }
      : { ok: false, error: 'That is not one of the repositories.' };
  }

  async #start(frame: z.infer<typeof startFrame>): Promise<void> {
    const { run_id, repo_path } = frame;
    // Refusing a run that is known would end it at the hub.
    if (this.#starting.has(run_id) || this.#context.supervisor.running().some((session) => runIdOf(session) === run_id))
      return;
    this.#starting.add(run_id);
    const outcome = await remoteLaunch(this.#context, frame).finally(() => this.#starting.delete(run_id));
    if ('sessionId' in outcome) return;
    this.#context.log.info(`Refused a launch from the hub: ${outcome.message}`);
    this.socket.send({ type: 'supervisor.log', level: 'warn', message: head(outcome.message, 4000), run_id });
    this.socket.send({
      type: 'supervisor.state',
      state: 'stopped',
      run_id,
      repo_path,
      last_exit: { code: null, reason: outcome.reason },
    });
  }
}
