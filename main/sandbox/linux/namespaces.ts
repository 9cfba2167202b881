// The namespaces that a session's commands share: one network, so that they reach each other's servers, and one set of
// processes, so that `server &` outlives its command and still ends with the session.
import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withoutInheritedFiles } from '../../process/inherited-files.ts';
import type { Environment } from '../../process/run-program.ts';
import type { Programs } from '../backend.ts';

/** It lives until its input closes, which it also does if Gatehouse is killed. As process 1, bash collects orphans. */
const WAIT = 'echo ready; read';

interface Waiting {
  child: ChildProcess;
  /** Of the shell in it, as bubblewrap sees it. */
  pid: number;
  gone: Promise<unknown>;
}

/** Read line by line, since `nsenter` keeps the stream open for as long as bubblewrap runs. */
function childPidIn(information: Readable): Promise<number> {
  return new Promise((resolve) => {
    createInterface(information).on('line', (line) => {
      const pid = /"child-pid": (\d+)/.exec(line)?.[1];
      if (pid) resolve(Number(pid));
    });
  });
}

/** Starts bubblewrap with a shell in it that waits. Rejects with bubblewrap's own words. */
async function startWaiting(argv: string[], bash: string, env: Environment): Promise<Waiting> {
  const [program = '', ...args] = withoutInheritedFiles([...argv, '--info-fd', '3', bash, '--norc', '-c', WAIT], 3);
  const child = spawn(program, args, {
    env,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const gone = new Promise((resolve) => child.once('close', resolve).once('error', resolve));
  await once(child, 'spawn');
  child.stdin.on('error', () => undefined);
  const complaint = text(child.stderr).catch(() => '');
  const pid = childPidIn(child.stdio[3] as Readable);
  const ready = await Promise.race([once(child.stdout, 'data').then(() => true), gone.then(() => false)]);
  if (!ready) throw new Error((await complaint).trim() || `${argv[0]} ended at once.`);
  return { child, gone, pid: await pid };
}

export class Namespaces {
  readonly #holder: Waiting;
  readonly #programs: Programs;
  readonly #env: Environment;
  /** An open descriptor keeps each view alive, with no process in it. */
  readonly #views = new Map<string, Promise<number>>();

  static async create(programs: Programs, env: Environment): Promise<Namespaces> {
    // Helpers enter as root of this namespace, which lets them mount and listen on low ports. Commands never do.
    const args = [
      ...['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net', '--unshare-pid', '--unshare-ipc'],
      ...['--as-pid-1', '--dev-bind', '/', '/', '--proc', '/proc', '--cap-add', 'ALL'],
    ];
    return new Namespaces(await startWaiting([programs.bwrap, ...args], programs.bash, env), programs, env);
  }

  private constructor(holder: Waiting, programs: Programs, env: Environment) {
    this.#holder = holder;
    this.#programs = programs;
    this.#env = env;
  }

  get pid(): number {
    return this.#holder.pid;
  }

  get alive(): boolean {
    const { exitCode, signalCode } = this.#holder.child;
    return exitCode === null && signalCode === null && this.#processes().length > 0;
  }

  hasProcesses(): boolean {
    return this.#processes().some((pid) => pid !== '1');
  }

  /** Starts a helper in the sandbox's network. Commands can neither see it nor end it. */
  spawnInNetwork(argv: string[], options: SpawnOptions): ChildProcess {
    const [program = '', ...args] = withoutInheritedFiles([...this.#enter('--net'), ...argv]);
    return spawn(program, args, { ...options, env: this.#env, detached: true });
  }

  /** The words that start a program in the namespaces, with these mounts as its file system. */
  async enterView(mounts: string[]): Promise<string[]> {
    const key = mounts.join('\0');
    const view = this.#views.get(key) ?? this.#buildView(mounts);
    this.#views.set(key, view);
    view.catch(() => this.#views.delete(key));
    return this.#enter('--net', '--ipc', '--pid', `--mount=/proc/${process.pid}/fd/${await view}`);
  }

  /** When process 1 ends, the kernel ends all the others. */
  async close(): Promise<void> {
    this.#holder.child.stdin?.destroy();
    await this.#holder.gone;
    const views = await Promise.allSettled(this.#views.values());
    this.#views.clear();
    for (const view of views) if (view.status === 'fulfilled') closeSync(view.value);
  }

  #enter(...namespaces: string[]): string[] {
    return [this.#programs.nsenter, `--target=${this.pid}`, '--preserve-credentials', '--user', ...namespaces];
  }

  #processes(): string[] {
    try {
      return readdirSync(`/proc/${this.pid}/root/proc`).filter((name) => /^\d+$/.test(name));
    } catch {
      return [];
    }
  }

  async #buildView(mounts: string[]): Promise<number> {
    const { bwrap, bash } = this.#programs;
    const { child, pid, gone } = await startWaiting(
      [...this.#enter('--pid', '--mount'), bwrap, ...mounts],
      bash,
      this.#env,
    );
    try {
      return openSync(`/proc/${this.pid}/root/proc/${pid}/ns/mnt`, 'r');
    } finally {
      child.stdin?.destroy();
      await gone;
    }
  }
}
