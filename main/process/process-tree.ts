// Finds an agent's processes by a variable that they all inherit, wherever they have been re-parented. No pid is ever
// stored, so one that the system has reused is never touched.
import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { mapInBatches } from '../common/batches.ts';
import { readProcFile } from './proc-file.ts';

type Environment = Record<string, string>;

const OWNER = 'GATEHOUSE_OWNER';
const LOOK_AGAIN_MS = 25;
const KILL_LIMIT_MS = 5000;

interface Found {
  pid: number;
  parent: number;
  /** With the pid, this tells one process from a later one. */
  identity: string;
  environment: string;
}

/** Says which data folder's instance starts a process. */
export const ownerVariable = (dataFolder: string): Environment => ({
  [OWNER]: createHash('sha256').update(dataFolder).digest('hex').slice(0, 12),
});

const markPrefix = (env: Environment): string => `GATEHOUSE_MARK_${env[OWNER] ?? ''}_`;

/** The mark is in the variable's name, so that a Gatehouse run by an agent adds to it and does not replace it. */
export const newMark = (env: Environment): string => markPrefix(env) + randomBytes(6).toString('hex');

async function linuxProcess(pid: number): Promise<Found[]> {
  const read = (name: string): Promise<string> => readProcFile(`/proc/${pid}/${name}`).catch(() => '');
  const stat = await read('stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return [];
  return [
    { pid, parent: Number(fields[1]), identity: `${pid} ${fields[19]}`, environment: `\0${await read('environ')}` },
  ];
}

async function allProcesses(): Promise<Found[]> {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux')
    return (await mapInBatches((await readdir('/proc')).map(Number).filter(Boolean), linuxProcess)).flat();
  const { stdout } = await promisify(execFile)('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,stat=,lstart=,command='], {
    env: { LC_ALL: 'C' },
    timeout: 10_000,
    maxBuffer: Infinity,
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm)].map(
    ([, pid, parent, started, rest = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      identity: `${pid} ${started}`,
      environment: rest.replaceAll(' ', '\0'),
    }),
  );
}

/** The processes that carry a mark, and their descendants, which may have cleared their environment. */
export class ProcessTree {
  readonly #mark: string;
  readonly #seen = new Set<string>();

  constructor(mark: string) {
    this.#mark = mark;
  }

  /** Everything that an earlier run on this data folder started. */
  static leftBy(dataFolder: string): ProcessTree {
    return new ProcessTree(markPrefix(ownerVariable(dataFolder)));
  }

  async members(): Promise<number[]> {
    const all = await allProcesses().catch(() => []);
    const children = Map.groupBy(all, ({ parent }) => parent);
    const withDescendants = (roots: Found[]): Set<Found> => {
      const tree = new Set(roots);
      for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
      return tree;
    };
    // An agent may have started this very app, which then carries its mark.
    const inherited = Object.keys(process.env).some((name) => name.startsWith(this.#mark));
    const spared = inherited ? withDescendants(all.filter(({ pid }) => pid === process.pid)) : new Set();
    const tree = [
      ...withDescendants(
        all.filter(({ identity, environment }) => this.#seen.has(identity) || environment.includes(`\0${this.#mark}`)),
      ),
    ];
    for (const { identity } of tree) this.#seen.add(identity);
    return tree.filter((found) => !spared.has(found)).map(({ pid }) => pid);
  }

  /** Terminates them all, and kills what is left after the grace. Returns how many there were. */
  async end(graceMs: number): Promise<number> {
    const started = performance.now();
    const terminated = new Set<number>();
    for (
      let left = await this.members();
      left.length > 0 && performance.now() - started < graceMs + KILL_LIMIT_MS;
      left = await this.members()
    ) {
      const late = performance.now() - started >= graceMs;
      for (const pid of left.filter((each) => late || !terminated.has(each))) {
        terminated.add(pid);
        signal(pid, late ? 'SIGKILL' : 'SIGTERM');
      }
      await pause(LOOK_AGAIN_MS);
    }
    return terminated.size;
  }
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has gone already, or belongs to another user.
  }
}
