// What the sandbox adds to a command's start, and what it costs while idle.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { setTimeout as pause } from 'node:timers/promises';
import { createMachine } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';
import { alone, type Figure, ratio } from './figures.ts';

const STARTS = 40;
const SESSIONS = 5;
const BARE = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-all', 'bash', '-c', 'true'];
const NO_RULES = { whole: [], searched: [], matches: () => false };
const HOST = { denyRules: () => ({ read: NO_RULES, write: NO_RULES }), restrictions: () => '', onPorts() {} };

const foldersIn = (parent: string, count: number) =>
  Array.from({ length: count }, (_, index) => [`${parent}/${index % 30}/${index}/index.js`, '']);
const projectOf = (own: number, installed = 0) =>
  Object.fromEntries([...foldersIn('src', own), ...foldersIn('node_modules', installed)]);

async function timed(program: string, args: string[], options: object, before = () => {}) {
  const started = performance.now();
  before();
  await promisify(execFile)(program, args, options);
  return performance.now() - started;
}

async function startUp(core, machine, folders: number, installed: number) {
  const cwd = machine.repo(`project-${folders}`, projectOf(folders, installed));
  const sandbox = await core.sandboxes.open({ id: `start-${folders}`, repoPath: cwd, folder: cwd }, machine.env, HOST);
  // Folders that changed in the last two seconds are read again by every command.
  await pause(2100);
  const [contained, bare] = [[], []];
  for (let round = 0; round <= STARTS; round++) {
    const admit = () => sandbox.admit({ id: `${round}`, action: { kind: 'shell', command: 'true', cwd } });
    contained.push(await timed(sandbox.entrance.bash, ['-c', 'true'], { cwd, env: machine.env }, admit));
    bare.push(await timed('bwrap', BARE, { cwd, env: machine.env }));
  }
  await sandbox.close();
  const what = `A contained command, start to end, in ${folders.toLocaleString('en-US')} folders and ${installed.toLocaleString('en-US')} of packages`;
  return ratio(`${what}, against bare bubblewrap`, 'ms', contained.slice(1), bare.slice(1), 4);
}

async function idleMemory(core, machine) {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const memoryOf = (pid) => 1024 * Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
  const total = () => {
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return machine.processes().reduce((sum, pid) => sum + memoryOf(pid), heapUsed + external);
  };
  const cwd = machine.repo('idle', projectOf(300));
  const sandboxes = [];
  const costs = [];
  for (let count = 0; count < SESSIONS; count++) {
    const before = total();
    sandboxes.push(await core.sandboxes.open({ id: `idle-${count}`, repoPath: cwd, folder: cwd }, machine.env, HOST));
    await timed(sandboxes.at(-1).entrance.bash, ['-c', 'true'], { cwd, env: machine.env });
    await pause(1500);
    costs.push((total() - before) / 2 ** 20);
  }
  for (const sandbox of sandboxes) await sandbox.close();
  return alone("An idle sandbox: its processes' memory (PSS), and its share of the app's heap", 'MB', costs, 40);
}

export async function measure(): Promise<Figure[]> {
  const machine = createMachine();
  const core = await openTestCore(machine);
  try {
    const status = await core.sandboxes.check();
    if (status.state !== 'ready') throw new Error(status.problem.message);
    return [
      await startUp(core, machine, 300, 10_000),
      await startUp(core, machine, 10_000, 0),
      await idleMemory(core, machine),
    ];
  } finally {
    await core.close();
    machine.remove();
  }
}
