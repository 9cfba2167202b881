// The sandbox on Linux.
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { PublishedPort } from '../../../shared/sandbox.ts';
import { Serial } from '../../common/serial.ts';
import type { Environment } from '../../process/run-program.ts';
import { pathFolders } from '../../process/user-environment.ts';
import type { Backend, BackendOptions, ContainedCommand } from '../backend.ts';
import { exists } from '../boundary.ts';
import type { Plan } from '../shim.ts';
import { Forwarders, PROXY_PORT, PROXY_SOCKET } from './forwarders.ts';
import { listeningPorts } from './listeners.ts';
import { commandMounts, DENIED_FILE, EMPTY_FILE, viewMounts } from './mounts.ts';
import { Namespaces } from './namespaces.ts';
import { Publisher } from './publisher.ts';
import { isSupportedArchitecture, seccompProgram } from './seccomp.ts';

/** Each is a small process. Those that a rule names come first, and then the lowest. */
const MOST_FORWARDED = 40;
const SECCOMP_FILE = 'seccomp.bpf';

interface Running {
  namespaces: Namespaces;
  forwarders: Forwarders;
  publisher: Publisher;
}

export class Bubblewrap implements Backend {
  readonly #options: BackendOptions;
  readonly #serial = new Serial();
  readonly #controlFolder: number;
  #running?: Running;
  #ports: PublishedPort[] = [];
  #closed = false;

  static async open(options: BackendOptions): Promise<Bubblewrap> {
    const { control, standIns, proxy } = options;
    if (!isSupportedArchitecture(process.arch)) throw new Error(`It does not support ${process.arch} processors.`);
    writeFileSync(join(control, SECCOMP_FILE), seccompProgram(process.arch));
    mkdirSync(standIns, { recursive: true });
    for (const [name, mode] of Object.entries({ [EMPTY_FILE]: 0o444, [DENIED_FILE]: 0 }))
      if (!exists(join(standIns, name))) writeFileSync(join(standIns, name), '', { mode });
    const backend = new Bubblewrap(options);
    proxy.dropPassword();
    // By way of the open folder, since the whole path can be too long for a Unix socket.
    await once(proxy.server.listen(`/proc/self/fd/${backend.#controlFolder}/${PROXY_SOCKET}`), 'listening');
    return backend;
  }

  private constructor(options: BackendOptions) {
    this.#options = options;
    this.#controlFolder = openSync(options.control, 'r');
  }

  tempFolder(): string {
    return '/tmp';
  }

  async prepare(): Promise<number> {
    await this.#serial.run(async () => this.#forward(await this.#ensureRunning(), await listeningPorts('self')));
    return PROXY_PORT;
  }

  async wrap(command: ContainedCommand): Promise<Pick<Plan, 'argv' | 'open'>> {
    const { programs, control, standIns, env } = this.#options;
    const { namespaces } = await this.#serial.run(() => this.#ensureRunning());
    const programFolders = [...pathFolders(env), ...Object.values(programs).map(dirname)];
    const view = viewMounts(command.boundary, standIns, programFolders);
    const identity = ['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`];
    return {
      argv: [
        ...(await namespaces.enterView(view)),
        ...[programs.bwrap, ...identity, '--cap-drop', 'ALL', '--seccomp', '8', '--chdir', command.cwd],
        ...commandMounts(command, standIns, view),
        '--',
        ...command.argv,
      ],
      open: { 8: join(control, SECCOMP_FILE) },
    };
  }

  hasProcesses(): boolean {
    return this.#running?.namespaces.hasProcesses() ?? false;
  }

  syncPorts(): Promise<void> {
    return this.#serial.run(async () => {
      const running = this.#running;
      if (!running?.namespaces.alive) return this.#shutDown();
      const [onHost, inside] = await Promise.all([listeningPorts('self'), listeningPorts(running.namespaces.pid)]);
      const servers = new Map([...inside].filter(([port]) => !running.forwarders.has(port)));
      const { services, named } = this.#options.ports.reserved();
      await running.publisher.keep(servers, new Set([...services, ...named]), new Set(onHost.keys()));
      this.#show(running.publisher.ports);
      await this.#forward(running, onHost);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#serial.run(() => this.#shutDown());
    this.#options.proxy.close();
    closeSync(this.#controlFolder);
  }

  async #ensureRunning(): Promise<Running> {
    if (this.#closed) throw new Error('The session has stopped.');
    if (this.#running?.namespaces.alive) return this.#running;
    await this.#shutDown();
    const { programs, env, control, ports } = this.#options;
    // Commands can list these processes, so they get nothing of the user's but the marks.
    const marks: Environment = Object.fromEntries(
      Object.entries(env).filter(([name]) => /^(GATEHOUSE_|HOME$)/.test(name)),
    );
    const namespaces = await Namespaces.create(programs, marks);
    this.#running = {
      namespaces,
      forwarders: new Forwarders(namespaces, programs.socat, control),
      publisher: new Publisher(namespaces, programs.socat, ports.own),
    };
    return this.#running;
  }

  #forward({ forwarders, publisher }: Running, onHost: Map<number, string>): Promise<void> {
    const { own, reserved } = this.#options.ports;
    const { services, named } = reserved();
    const rank = (port: number): number => (named.includes(port) ? 0 : port);
    const ports = [...onHost.keys()]
      .filter((port) => !own.has(port) && (named.includes(port) || !services.includes(port)))
      .filter((port) => !publisher.ports.some(({ inside }) => inside === port));
    return forwarders.keep(ports.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_FORWARDED));
  }

  #show(ports: PublishedPort[]): void {
    if (!isDeepStrictEqual(ports, this.#ports)) this.#options.onPorts(ports);
    this.#ports = ports;
  }

  async #shutDown(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    running?.publisher.close();
    this.#show([]);
    await Promise.all([running?.forwarders.close(), running?.namespaces.close()]);
  }
}
