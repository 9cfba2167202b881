// Starts and follows the commands of one session: it builds each one's containment, routes its connections to the
// gate, and looks afterwards at what it has left.
import type { Place } from '../../shared/sandbox.ts';
import type { Cancel, Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Environment } from '../process/run-program.ts';
import { type Changes, withChanges } from '../process/variables.ts';
import type { Backend } from './backend.ts';
import type { Boundary } from './boundary.ts';
import type { BrokerHandler, Ending, ShimRequest } from './broker.ts';
import { inFolderEnvironment } from './contained-environment.ts';
import { DeniedPathFinder } from './denied-paths.ts';
import { type CommandCall, type ExpectedCall, ExpectedCalls } from './expected-calls.ts';
import type { RunGit } from './git-folders.ts';
import { PlantGuard } from './guard/plant-guard.ts';
import type { TakenBack } from './guard/take-back.ts';
import { HostRequests } from './host-requests.ts';
import { explain, outputIn } from './notes.ts';
import type { Connection, Proxy } from './proxy.ts';
import type { SandboxHost } from './sandbox-host.ts';
import { shellCallOf, withoutLogin } from './shell-arguments.ts';
import type { Plan } from './shim.ts';
import { replacedSettings } from './tool-settings.ts';
import { containedVariables, withheldVariables } from './variables.ts';

/** While anything runs inside, ports and planted files are looked for this often, or less often in a large folder. */
const WATCH_MS = 500;
const SHARE_OF_TIME_WATCHING = 0.05;
/** A command waits for these looks. The watch makes thorough ones, the last of them after all has ended. */
const QUICK = { thorough: false };

export interface CommandOptions {
  host: SandboxHost;
  backend: Backend;
  proxy: Proxy;
  /** The boundary as it is now. */
  boundary: () => Promise<Boundary>;
  passedVariables: () => string[];
  /** The real shells, by the names under which the shim can be run. */
  shells: Record<string, string>;
  env: Environment;
  standIns: string;
  keepIn: string;
  ownPorts: Set<number>;
  git: RunGit;
  onWatch: () => Promise<void>;
  clock: Clock;
  log: Log;
}

interface Contained {
  call?: ExpectedCall;
  hosts: HostRequests;
  running: boolean;
  takenBack: TakenBack[];
  readOnly: string[];
  unreadable: string[];
}

export class Commands implements BrokerHandler {
  readonly calls = new ExpectedCalls();
  readonly guard: PlantGuard;
  /** An agent's own scripts, which run outside. */
  readonly exemptions: RegExp[] = [];
  /** Once set, the sandbox is off. Only the commands that were allowed as contained before then still are. */
  released = false;
  /** What the folder's direnv or mise changes for contained commands. */
  folderChanges: Changes = {};
  readonly #options: CommandOptions;
  readonly #denied = new DeniedPathFinder();
  /** A command stays here after its end, since a process that it started can still connect. */
  readonly #contained = new Map<string, Contained>();
  readonly #outside = new Set<string>();
  #cancelWatch?: Cancel;
  #watching: Promise<void> = Promise.resolve();
  #closed = false;
  #prepared?: Promise<number>;

  constructor(options: CommandOptions) {
    this.#options = options;
    const { git, keepIn, host } = options;
    this.guard = new PlantGuard({
      git,
      keepIn,
      isActive: () => this.#isActive(),
      onTakenBack: (taken) => {
        for (const command of this.#contained.values()) if (command.running) command.takenBack.push(...taken);
        host.onTakenBack(taken);
      },
    });
  }

  get outsideRunning(): boolean {
    return this.#outside.size > 0;
  }

  /** Returns the ticket of a command that may leave. The backend gets ready while the agent starts the shim. */
  expect(call: CommandCall, place: Place): string | undefined {
    this.#prepared = this.#options.backend.prepare();
    this.#prepared.catch(() => undefined);
    return this.calls.expect(call, place);
  }

  async start(request: ShimRequest): Promise<Plan> {
    const { shells, env } = this.#options;
    const { callId, argv, text } = shellCallOf(request, shells);
    const set: Environment = env.SHELL ? { SHELL: env.SHELL } : {};
    if (callId === undefined && this.exemptions.some((pattern) => pattern.test(text))) return { argv, set };
    const call = this.calls.claim({ callId, text, cwd: request.cwd });
    if (this.released && !call) return { argv, set };
    if (call?.place !== 'outside') return this.#contain(request, withoutLogin(argv), call, set);
    this.#outside.add(request.id);
    await this.lookIfSuspicious();
    return { argv, set };
  }

  async end({ id, cwd }: ShimRequest, { status, log }: Ending): Promise<string> {
    this.#outside.delete(id);
    const command = this.#contained.get(id);
    if (!command) return '';
    command.running = false;
    command.hosts.commandEnded();
    const { call, hosts, readOnly, unreadable } = command;
    const boundary = await this.#options.boundary();
    const [output, { takenBack: takenNow }] = await Promise.all([outputIn(log), this.guard.look(boundary, QUICK)]);
    const { note, blocked } = explain({
      output,
      failed: status !== 0,
      cwd,
      boundary,
      readOnly,
      unreadable,
      refusedHosts: hosts.refused,
      takenBack: [...command.takenBack, ...takenNow],
    });
    if (call && blocked.length > 0) this.#options.host.onBlocked(call.id, blocked);
    return note;
  }

  /** A connection that names no command is put down to the latest, since raw TCP carries no such name. */
  mayConnect({ commandId = '', socket, ...destination }: Connection): Promise<boolean> {
    const { ownPorts, host } = this.#options;
    const all = [...this.#contained.values()];
    const command = this.#contained.get(commandId) ?? all.findLast(({ running }) => running) ?? all.at(-1);
    if (!command || (destination.host === 'localhost' && ownPorts.has(destination.port))) return Promise.resolve(false);
    return command.hosts.mayConnect(destination, socket, host.restrictions());
  }

  async lookIfSuspicious(): Promise<void> {
    if (this.guard.suspicious) await this.guard.look(await this.#options.boundary());
  }

  async stopWatching(): Promise<void> {
    this.#closed = true;
    this.#cancelWatch?.();
    await this.#watching;
  }

  async #contain(
    { id, cwd, env }: ShimRequest,
    argv: string[],
    call: ExpectedCall | undefined,
    shell: Environment,
  ): Promise<Plan> {
    const { host, backend, proxy, standIns, passedVariables } = this.#options;
    const hosts = new HostRequests((destination, signal) =>
      host.askHost({ ...destination, command: call?.command }, signal),
    );
    const command: Contained = { call, hosts, running: true, takenBack: [], readOnly: [], unreadable: [] };
    this.#contained.set(id, command);
    this.#watchSoon(WATCH_MS);
    const prepared = call && this.#prepared;
    const boundary = await this.#options.boundary();
    const [proxyPort, { locked }, denied] = await Promise.all([
      prepared ?? backend.prepare(),
      this.guard.look(boundary, QUICK),
      this.#denied.find(host.denyRules(), boundary),
    ]);
    command.readOnly = [...locked, ...denied.readOnly];
    command.unreadable = denied.unreadable;
    const set = {
      ...shell,
      ...containedVariables(env, boundary, proxy.url(proxyPort, id), backend.tempFolder(boundary)),
    };
    const replaced = replacedSettings(boundary, env, standIns);
    const secret = withheldVariables(withChanges({}, this.folderChanges), passedVariables());
    const changes = Object.entries(this.folderChanges).filter(([name]) => !(name in set) && !secret.includes(name));
    const inside = inFolderEnvironment(Object.fromEntries(changes), argv);
    const wrapped = await backend.wrap(
      { ...denied, readOnly: command.readOnly, id, argv: inside, cwd, boundary, replaced },
      set,
    );
    return { ...wrapped, set, unset: withheldVariables(env, passedVariables()), logged: true };
  }

  #isActive(): boolean {
    return [...this.#contained.values()].some(({ running }) => running) || this.#options.backend.hasProcesses();
  }

  #watchSoon(ms: number): void {
    if (this.#closed) return;
    this.#cancelWatch ??= this.#options.clock.after(ms, () => {
      this.#watching = this.#watch();
    });
  }

  async #watch(): Promise<void> {
    const { backend, onWatch, clock, log } = this.#options;
    const started = clock.now();
    const wasActive = this.#isActive();
    await Promise.all([backend.syncPorts(), this.lookIfSuspicious(), onWatch()]).catch((error) =>
      log.warn('Could not look into the sandbox', error),
    );
    this.#cancelWatch = undefined;
    if (wasActive || this.#isActive())
      this.#watchSoon(Math.max(WATCH_MS, (clock.now() - started) / SHARE_OF_TIME_WATCHING));
    else for (const id of [...this.#contained.keys()].slice(0, -1)) this.#contained.delete(id);
  }
}
