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
import { basename, delimiter, dirname, join } from 'node:path';
import which from 'which';

import { signal } from '../../main/process/process-tree.ts';

export const projectRoot = join(import.meta.dirname, '..', '..');
const isWindows = process.platform === 'win32';
export const realCli = (name: string) =>
  join(projectRoot, 'test', 'clis', 'node_modules', '.bin', isWindows ? `${name}.cmd` : name);

/** Each process's program and its variables, which end in NUL. Windows does not tell. */
function allProcesses(): { pid: number; name: string; environment: string }[] {
  if (isWindows) return [];
  if (process.platform === 'darwin') {
    const listing = execFileSync('/bin/ps', ['-xEww', '-o', 'pid=,command='], {
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return [...listing.matchAll(/^ *(\d+) (\S+)(.*)$/gm)].map(([, pid, path, rest]) => ({
      pid: Number(pid),
      name: basename(path),
      environment: `${rest.replaceAll(' ', '\0')}\0`,
    }));
  }
  return readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      try {
        const [name, environment] = ['comm', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
        return { pid, name, environment };
      } catch {
        return [];
      }
    });
}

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
  if (!isWindows) symlinkSync(process.execPath, join(bin, 'node'));
  if (process.platform === 'darwin')
    for (const path of ['git-lfs', 'git-crypt'].flatMap((name) => which.sync(name, { nothrow: true }) ?? []))
      symlinkSync(path, join(bin, basename(path)));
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
  if (isWindows)
    Object.assign(env, {
      // No shell is asked there, so this is all that the app gets.
      PATH: [
        bin,
        dirname(process.execPath),
        ...['git', 'sh', 'cmd', 'powershell'].map((name) => dirname(which.sync(name))),
      ].join(delimiter),
      USERPROFILE: home,
      APPDATA: home,
      LOCALAPPDATA: home,
      ComSpec: process.env.ComSpec,
      TMP: temporary,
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
    install: (name: string) =>
      isWindows
        ? writeFileSync(join(bin, `${name}.cmd`), `@"${realCli(name)}" %*\r\n`)
        : symlinkSync(realCli(name), join(bin, name)),
    /** Puts a Node script on PATH. */
    script(name: string, source: string) {
      writeFileSync(join(bin, name), `#!/usr/bin/env node\n${source}`, { mode: 0o755 });
      if (!isWindows) return join(bin, name);
      writeFileSync(join(bin, `${name}.cmd`), `@node "%~dp0${name}" %*\r\n`);
      return join(bin, `${name}.cmd`);
    },
    /** The processes that have this machine's home folder in their environment. None on Windows. */
    processes: (program = '', variable = '') =>
      allProcesses()
        .filter(
          ({ name, environment }) =>
            environment.includes(`HOME=${home}\0`) && environment.includes(variable) && name.startsWith(program),
        )
        .map(({ pid }) => pid),
    /** The processes that Gatehouse started as agents, and theirs. */
    agentProcesses: () => machine.processes('', 'GATEHOUSE_MARK_'),
    kill(pids: number[]) {
      for (const pid of pids) signal(pid, 'SIGKILL');
    },
    remove() {
      machine.kill(machine.processes());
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
