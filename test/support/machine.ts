import { execFileSync } from 'node:child_process';
import {
  lstatSync,
  readlinkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';

import { signal } from '../../main/process/process-tree.ts';

export const projectRoot = join(import.meta.dirname, '..', '..');
export const realCli = (name: string) => join(projectRoot, 'test', 'clis', 'node_modules', '.bin', name);

export function writeFiles(folder: string, files: Record<string, string | object>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
}

/** Every file and link under a folder but `.git`, with its bytes and whether it is executable. */
export function contentsOf(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git(\/|$)/.test(path));
  return Object.fromEntries(
    paths.flatMap((path) => {
      const stats = lstatSync(join(folder, path));
      if (stats.isDirectory()) return [];
      return [
        [
          path,
          stats.isFile()
            ? `${stats.mode & 0o100} ${readFileSync(join(folder, path), 'latin1')}`
            : readlinkSync(join(folder, path)),
        ],
      ];
    }),
  );
}

/** A developer's laptop in a temporary folder. Its environment is built from nothing, so no CLI sees this machine's. */
export function createMachine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gh-')));
  const [home, bin, temporary] = ['home', 'bin', 'tmp'].map((name) => join(root, name));
  const [code, data] = [join(home, 'code'), join(home, 'gatehouse-data')];
  for (const folder of [code, data, bin, temporary]) mkdirSync(folder, { recursive: true });
  if (process.platform !== 'win32') symlinkSync(process.execPath, join(bin, 'node'));
  writeFiles(home, {
    '.profile': `export PATH="${bin}:/usr/bin:/bin"\n`,
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  });
  const env: Record<string, string> = {
    HOME: home,
    SHELL: '/bin/bash',
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    TMPDIR: temporary,
  };
  if (process.platform === 'win32')
    Object.assign(env, {
      PATH: dirname(which.sync('git')),
      USERPROFILE: home,
      APPDATA: home,
      TEMP: temporary,
      SystemRoot: process.env.SystemRoot,
      PATHEXT: process.env.PATHEXT,
    });
  const git = (folder: string, ...args: string[]) =>
    execFileSync('git', ['-C', folder, ...args], { env, encoding: 'utf8', stdio: 'pipe' });

  const machine = {
    root,
    home,
    bin,
    code,
    data,
    env,
    git,
    repo(name: string, files: Record<string, string | object> = {}, parent = code) {
      const folder = join(parent, name);
      writeFiles(folder, { 'README.md': `# ${name}\n`, ...files });
      git(folder, 'init', '-q');
      git(folder, 'add', '-Af');
      git(folder, 'commit', '-qm', 'Start');
      return folder;
    },
    worktree: (repo: string, branch: string) =>
      git(repo, 'for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`).trim(),
    settings: (values: object = {}) => writeFiles(data, { 'settings.json': { roots: ['~/code'], ...values } }),
    install: (name: string) => symlinkSync(realCli(name), join(bin, name)),
    /** Puts a Node script on PATH. */
    script(name: string, source: string) {
      writeFileSync(join(bin, name), `#!/usr/bin/env node\n${source}`, { mode: 0o755 });
      return join(bin, name);
    },
    /** The processes that have this machine's home folder in their environment. Linux only. */
    processes: (program = '', variable = '') =>
      readdirSync('/proc')
        .map(Number)
        .filter((pid) => {
          try {
            const environment = readFileSync(`/proc/${pid}/environ`, 'utf8');
            return (
              environment.includes(`HOME=${home}\0`) &&
              environment.includes(variable) &&
              readFileSync(`/proc/${pid}/comm`, 'utf8').startsWith(program)
            );
          } catch {
            return false;
          }
        }),
    /** The processes that Gatehouse started as agents, and theirs. */
    agentProcesses: () => machine.processes('', 'GATEHOUSE_MARK_'),
    kill(pids: number[]) {
      for (const pid of pids) signal(pid, 'SIGKILL');
    },
    remove() {
      if (process.platform === 'linux') machine.kill(machine.processes());
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  machine.settings();
  return machine;
}

export type Machine = ReturnType<typeof createMachine>;

/** A process that has ended but that nobody has collected counts as gone. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
