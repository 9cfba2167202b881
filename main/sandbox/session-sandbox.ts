import { randomBytes } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ToolCall } from '../../shared/action.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Place } from '../../shared/sandbox.ts';
import type { Settings } from '../../shared/settings.ts';
import { type Clock, withinLimit } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { realPathOrSelf } from '../common/paths.ts';
import { LOAD_LIMIT_MS } from '../process/folder-tools.ts';
import type { Route } from '../process/network.ts';
import { newMark } from '../process/process-tree.ts';
import { type Environment, type ProgramResult, runProgram } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';
import type { Backend, BackendOptions, PortPolicy, Programs } from './backend.ts';
import { type Boundary, boundaryOf, exists, type SessionPlaces } from './boundary.ts';
import { Broker } from './broker.ts';
import { Commands } from './commands.ts';
import { loadContained } from './contained-environment.ts';
import type { SandboxEntrance } from './entrance.ts';
import { gitFoldersOf, type RunGit } from './git-folders.ts';
import { createProxy } from './proxy.ts';
import type { SandboxHost } from './sandbox-host.ts';
import { shimScript } from './shim.ts';
import { lendTempFile } from './temp-file.ts';
import { removeTempLinks, type TempLinks, tempPathsIn } from './temp-links.ts';
import { withTrustedLibraries } from './variables.ts';

/** How long after its call has ended a command may take to reach the shim. */
const LATE_START_MS = { foreground: 2000, background: 15_000 };
/** Linux starts no program with a longer argument. */
const LONGEST_COMMAND_BYTES = 128 * 1024;

export interface SandboxOptions {
  host: SandboxHost;
  folder: string;
  /** The session's own folder in the storage, and its repository's caches. */
  own: string;
  caches: string;
  storage: string;
  dataFolder: string;
  env: Environment;
  settings: () => Settings['sandbox'];
  programs: Programs;
  ports: PortPolicy;
  tempLinks: TempLinks;
  routeTo: (url: URL) => Promise<Route>;
  /** Called once no contained process is left. */
  onClosed?: () => void;
  git: RunGit;
  clock: Clock;
  log: Log;
}

async function openBackend(options: BackendOptions): Promise<Backend> {
  if (process.platform === 'darwin') return (await import('./macos/seatbelt.ts')).openSeatbelt(options);
  return (await import('./linux/bubblewrap.ts')).Bubblewrap.open(options);
}

async function madeFolder(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  return realpath(path);
}

function tempPathsOf({ action }: ToolCall): string[] {
  if (action.kind === 'shell') return tempPathsIn(action.command);
  if (action.kind === 'write') return action.files.map(({ path }) => path);
  return action.kind === 'read' ? action.paths : [];
}

/** Agents quote a command and add to it, so one of half the longest size can be too long already. */
const cannotStart = ({ command, cwd }: { command: string; cwd: string }): boolean =>
  !exists(cwd) || Buffer.byteLength(command) > LONGEST_COMMAND_BYTES / 2;

/** The sandbox of one agent process. The gate tells it of each call, and the agent's commands reach it through the shim. */
export class SessionSandbox {
  readonly entrance: SandboxEntrance;
  readonly #options: SandboxOptions;
  readonly #control: string;
  readonly #backend: Backend;
  readonly #commands: Commands;
  readonly #broker: Broker;
  /** What to undo when a call ends. */
  readonly #held = new Map<string, (() => void)[]>();
  #places: SessionPlaces;
  #gitConfigVersion = '';
  #port = 0;
  #account: Environment = {};

  static async open(options: SandboxOptions): Promise<SessionSandbox> {
    const { host, folder, own, dataFolder, env, programs, ports, git } = options;
    const [control, scratch, standIns, caches] = await Promise.all([
      madeFolder(join(dataFolder, 'sandbox', randomBytes(6).toString('hex'))),
      madeFolder(join(own, 'tmp')),
      madeFolder(join(own, 'stand-ins')),
      madeFolder(options.caches),
    ]);
    const places = { folder, scratch, caches, git: await gitFoldersOf(folder, homeOf(env), git) };
    const proxy = createProxy(options.routeTo, (connection) => sandbox.#commands.mayConnect(connection));
    const backend = await openBackend({
      programs,
      control,
      standIns,
      proxy,
      ports,
      env: { ...env, [newMark(env)]: '1' },
      onPorts: (published) => host.onPorts(published),
    });
    const sandbox: SessionSandbox = new SessionSandbox(options, { control, standIns, places, backend, proxy });
    try {
      await Promise.all([sandbox.#installShim(), backend.prepare()]);
      return sandbox;
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }

  private constructor(
    options: SandboxOptions,
    parts: {
      control: string;
      standIns: string;
      places: SessionPlaces;
      backend: Backend;
      proxy: BackendOptions['proxy'];
    },
  ) {
    const { host, env, programs, dataFolder, ports, settings, git, clock, log } = options;
    const { control, standIns, places, backend, proxy } = parts;
    this.#options = options;
    this.#control = control;
    this.#places = places;
    this.#backend = backend;
    const shell = env.CLAUDE_CODE_SHELL ?? env.SHELL ?? '';
    const shellName = basename(shell) === 'zsh' ? 'zsh' : 'bash';
    this.#commands = new Commands({
      host,
      backend,
      proxy,
      env,
      standIns,
      git,
      clock,
      log,
      shells: { bash: programs.bash, ...(basename(shell) === shellName ? { [shellName]: shell } : {}) },
      keepIn: join(dataFolder, 'taken-back'),
      ownPorts: ports.own,
      boundary: () => this.#freshBoundary(),
      passedVariables: () => settings().env,
      onWatch: () => this.#broker.trimLogs(),
    });
    this.#broker = new Broker(control, this.#commands, log);
    this.entrance = {
      shell: join(control, shellName),
      bash: join(control, 'bash'),
      scratch: places.scratch,
      exempt: (pattern) => this.#commands.exemptions.push(pattern),
    };
  }

  get boundary(): Boundary {
    const { env, settings, dataFolder, storage } = this.#options;
    return boundaryOf(this.#places, { env, settings: settings(), dataFolder, storage: realPathOrSelf(storage) });
  }

  get outsideRunning(): boolean {
    return this.#commands.outsideRunning;
  }

  /** An agent that does not find its shell can fall back on another, which is outside. */
  get shimIsGone(): boolean {
    return !exists(this.entrance.shell) || !exists(this.entrance.bash);
  }

  /** The environment in which to start the agent. */
  get agentEnvironment(): Environment {
    return withTrustedLibraries({ ...this.#options.env, ...this.#account }, this.boundary);
  }

  /** Loads the folder's direnv or mise environment, as a contained command. */
  async loadEnvironment(report: (problem: Problem) => void, signal?: AbortSignal): Promise<void> {
    const { folder, env } = this.#options;
    const runInside = (command: string): Promise<ProgramResult> => {
      const { path, args, release } = this.wrap(command, folder);
      return runProgram(path, args, {
        env: this.agentEnvironment,
        cwd: folder,
        signal,
        timeoutMs: LOAD_LIMIT_MS,
      }).finally(release);
    };
    const { inside, account } = await loadContained(folder, env, runInside, (problem) => {
      if (!signal?.aborted) report(problem);
    });
    this.#commands.folderChanges = inside;
    this.#account = account;
  }

  /** Before a call is judged, so that its paths in /tmp lead where commands see them. */
  linkTempPaths(call: ToolCall): void {
    const writes = call.action.kind === 'write';
    // A call can ask again after it was allowed.
    if (writes) this.#release(call.id);
    this.#hold(call.id, this.#options.tempLinks.link(tempPathsOf(call), this.#places.scratch, writes));
  }

  /** The gate has allowed a call. Returns the ticket of a command that may leave. */
  admit({ id, action, makes }: ToolCall, place: Place = 'contained'): string | undefined {
    if (makes) this.#hold(id, this.#commands.guard.permit([makes]));
    if (action.kind === 'write') {
      this.#hold(id, this.#commands.guard.permit(action.files.map(({ path }) => realPathOrSelf(path))));
      for (const { path } of action.files) this.#hold(id, lendTempFile(path, this.#places.scratch));
    }
    return action.kind === 'shell' ? this.#commands.expect({ ...action, id }, place) : undefined;
  }

  /** Resolves false if the call is a command that should have run inside, and never came through the shim. */
  async callEnded(call: ToolCall, { ran, failed }: { ran: boolean; failed: boolean }): Promise<boolean> {
    const { id, action } = call;
    const { calls } = this.#commands;
    // Files that a command has just made can be edited next, and some agents look for the file before they ask.
    if (action.kind === 'shell') this.linkTempPaths(call);
    if (action.kind === 'write' || call.makes) await this.#commands.lookIfSuspicious().catch(() => undefined);
    this.#release(id);
    const place = calls.placeOf(id);
    // An agent that rejects a call by itself, before it asks, reports that as a failure.
    if (action.kind !== 'shell' || !ran || (failed && (place === undefined || cannotStart(action)))) {
      calls.forget(id);
      return true;
    }
    const limit = LATE_START_MS[action.notes?.length ? 'background' : 'foreground'];
    const started = await withinLimit(calls.whenStarted({ ...action, id }), limit, '', this.#options.clock).then(
      () => true,
      () => false,
    );
    calls.forget(id);
    return started || place === 'outside';
  }

  /** How to start a command of the person's inside. `release` is for when it has ended. */
  wrap(command: string, cwd: string): { path: string; args: string[]; release: () => void } {
    const id = randomBytes(8).toString('hex');
    this.#commands.expect({ id, command, cwd }, 'contained');
    const args = ['--call', id, this.#options.programs.bash, '-c', command];
    return { path: this.entrance.bash, args, release: () => this.#commands.calls.forget(id) };
  }

  syncPorts(): Promise<void> {
    return this.#backend.syncPorts();
  }

  /** The agent is idle, so no call that it was allowed is still to start. */
  agentIdle(): void {
    this.#commands.calls.revokeTickets();
  }

  /** Turns the sandbox off for an agent that goes on running. */
  release(): void {
    this.#commands.released = true;
  }

  /** Ends every contained process, takes back what they planted, and leaves only the scratch folder and the caches. */
  async close(): Promise<void> {
    this.#options.ports.own.delete(this.#port);
    await this.#commands.stopWatching();
    await this.#backend.close();
    this.#options.onClosed?.();
    await this.#broker.close();
    await this.#commands.lookIfSuspicious();
    for (const release of [...this.#held.values()].flat()) release();
    removeTempLinks(this.#places.scratch);
    await rm(this.#control, { recursive: true, force: true });
  }

  #hold(callId: string, release: () => void): void {
    this.#held.set(callId, [...(this.#held.get(callId) ?? []), release]);
  }

  #release(callId: string): void {
    for (const release of this.#held.get(callId) ?? []) release();
    this.#held.delete(callId);
  }

  async #installShim(): Promise<void> {
    this.#port = await this.#broker.listen();
    this.#options.ports.own.add(this.#port);
    const { programs } = this.#options;
    const script = shimScript({ port: this.#port, token: this.#broker.token, folder: this.#control, programs });
    for (const path of new Set([this.entrance.shell, this.entrance.bash]))
      await writeFile(path, script, { mode: 0o700 });
  }

  /** A change to git's config can name other hooks. Where the git data lies stays as it was found at the start. */
  async #freshBoundary(): Promise<Boundary> {
    const { folder, git } = this.#places;
    const changedAt = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.ctimeMs;
    const version = git ? ['config', 'hooks'].map((name) => changedAt(join(git.common, name))).join() : '';
    if (git && version !== this.#gitConfigVersion) {
      const found = await gitFoldersOf(folder, homeOf(this.#options.env), this.#options.git);
      this.#places = { ...this.#places, git: { ...git, trusted: found?.trusted ?? git.trusted } };
    }
    this.#gitConfigVersion = version;
    return this.boundary;
  }
}
