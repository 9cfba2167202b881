// Runs a repository's set-up or Run command in a tab of the session's terminal.
import { ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import { COMMAND_TABS, type CommandKind, type CommandOutcome, type CommandQuestion } from '../../../shared/task.ts';
import { isPortFree, type WorktreePorts } from '../../repos/worktree-ports.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import type { Store } from '../../store/store.ts';
import type { NamedProgram, NamedTab, Terminals } from '../../terminal/terminals.ts';
import type { Runner } from '../run/runner.ts';
import { fingerprintOf } from './checks.ts';
import { entriesFor } from './proposals.ts';
import type { RepoCommand, RepoCommands } from './repo-commands.ts';
import { trustScope } from './trust.ts';

/** What these commands need of the supervisor. */
export interface CommandSessions {
  session(id: string): Session;
  runner(id: string): Runner | undefined;
  change(id: string, change: Partial<Session>): Promise<void>;
}

interface Dependencies {
  supervisor: CommandSessions;
  commands: RepoCommands;
  worktrees: Worktrees;
  ports: WorktreePorts;
  terminals: Terminals;
  store: Store;
}

const inShell = (command: string): Pick<NamedProgram, 'path' | 'args'> =>
  process.platform === 'win32'
    ? { path: 'cmd.exe', args: ['/d', '/c', command] }
    : { path: 'bash', args: ['-c', command] };

export const wantsSandbox = ({ sandbox, sandboxNext }: Session): boolean => sandboxNext ?? sandbox ?? false;

export class CommandTabs {
  readonly #deps: Dependencies;
  readonly #runs = new Map<string, NamedTab>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The question that must be answered first, if there is one. `offered` is the fingerprint of one that was agreed to. */
  async question(
    session: Session,
    kind: CommandKind,
    { text, folder, proposed }: RepoCommand,
    offered?: string,
  ): Promise<CommandQuestion | undefined> {
    const { store, worktrees } = this.#deps;
    const worktree = worktrees.at(folder);
    // In someone else's pull request, even the person's own `npm ci` runs a stranger's scripts.
    if (!proposed && !worktree?.foreign) return undefined;
    const entries = await entriesFor(kind, text, folder);
    const version = fingerprintOf(entries);
    const contained = wantsSandbox(session);
    // A yes to a run in the sandbox does not count if the sandbox has gone meanwhile.
    const fingerprint = `${version} ${contained}`;
    // Each version has a row, since worktrees differ. The key stands where an agent's id does.
    const row = [trustScope(session.repoPath, worktree), `command ${version}`] as const;
    if (offered === fingerprint) await store.tables.trust.put(...row, version);
    if (await store.tables.trust.fingerprint(...row)) return undefined;
    return {
      kind: 'command',
      folder: session.repoPath,
      fingerprint,
      entries,
      contained,
      author: worktree?.foreign?.author,
    };
  }

  /** Starts the Run command, in place of the one that runs. */
  async run(
    id: string,
    { trust, anotherPort }: { trust?: string; anotherPort?: boolean } = {},
  ): Promise<CommandOutcome> {
    const { supervisor, commands, ports } = this.#deps;
    const session = supervisor.session(id);
    const command = await commands.find('run', session);
    if (!command) return { kind: 'none' };
    const question = await this.question(session, 'run', command, trust);
    if (question) return question;
    await this.#runs.get(id)?.close();
    // The sandbox holds a server's port on this computer until it has seen that server end.
    await supervisor.runner(id)?.sandbox.syncPorts();
    const port = await ports.of(session.folder, { another: anotherPort });
    if (port && !(await isPortFree(port))) return { kind: 'port-taken', port };
    if (port && anotherPort) {
      const note = `[Gatehouse: this worktree's port is now ${port}, whatever $PORT says in your commands.]`;
      await supervisor.change(id, {
        pendingNote: [supervisor.session(id).pendingNote, note].filter(Boolean).join('\n'),
      });
    }
    const tab = await this.open(session, 'run', command);
    this.#runs.set(id, tab);
    void tab.exited.then(() => this.#runs.get(id) === tab && this.#runs.delete(id));
    return { kind: 'started' };
  }

  /** If `session` has the sandbox, the command runs in it or not at all. */
  async open(session: Session, kind: CommandKind, { text, folder }: RepoCommand): Promise<NamedTab> {
    const { terminals } = this.#deps;
    const place = { id: session.id, folder };
    const name = COMMAND_TABS[kind];
    if (!wantsSandbox(session)) return terminals.run(place, { name, ...inShell(text) });
    const runner = this.#deps.supervisor.runner(session.id);
    const contained = (await runner?.ready) ? await runner?.sandbox.contain(text, folder) : undefined;
    if (!contained)
      throw new ProblemError({
        message: `${name} was not started, since it was to run in the sandbox, and this session has none now.`,
        hint: 'Try again once the session is idle. If its sandbox is off by then, the command runs without.',
      });
    try {
      const tab = await terminals.run(place, { name, ...contained.program });
      return { ...tab, exited: tab.exited.finally(() => contained.release()) };
    } catch (error) {
      await contained.release();
      throw error;
    }
  }
}
