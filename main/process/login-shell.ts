// Asks the user's shell for the environment that it sets up.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { type Environment, runProgram } from './run-program.ts';
import { withChanges, without } from './variables.ts';

/** A start-up file can test this to skip what only a terminal needs. */
const PROBING = 'GATEHOUSE_RESOLVING_ENVIRONMENT';
const PROBE_VARIABLE = new RegExp(`^(_|SHLVL|PWD|OLDPWD|GATEHOUSE_RUN_\\w+|${PROBING})$`);
const INTERACTIVE_LIMIT_MS = 10_000;
const LOGIN_LIMIT_MS = 5000;
const PIPED = 'read -r line; echo "$line" | "$0" "$@"';
/** A start-up file that starts a multiplexer looks at these first, and goes on to its end in the shell inside. */
const IN_MULTIPLEXER: Environment = {
  // It names no socket, since tmux deletes a file that is named here and does not answer.
  TMUX: ',0,0',
  STY: 'gatehouse',
  ZELLIJ: '0',
  TERM: 'screen-256color',
  TERM_PROGRAM: 'tmux',
};

/** Each reads the shell's start-up files itself, with `exec` switched off. */
const WITHOUT_EXEC: Record<string, (script: string) => string[]> = {
  bash: (script) => [
    ...['--noprofile', '--norc', '-i', '-c'],
    `exec() { :; }; . /etc/profile; . ~/.bash_profile || . ~/.bash_login || . ~/.profile; . ~/.bashrc; ${script}`,
  ],
  zsh: (script) => [
    ...['-f', '-i', '-c'],
    `exec() { :; }; . ~/.zshenv; . /etc/zprofile; for _file in .zprofile .zshrc; do . "\${ZDOTDIR:-$HOME}/$_file"; done; ${script}`,
  ],
};

interface ShellLaunch {
  args: string[];
  variables?: Environment;
  input?: string;
  /** Only the login files are read. */
  loginOnly?: boolean;
}

export interface ShellAnswer {
  env: Environment;
  /** Why it may lack some of what a terminal has. */
  problem?: Problem;
}

function launchesToTry(shell: string, script: string, platform: NodeJS.Platform): ShellLaunch[] {
  const name = basename(shell);
  // These take `-l` only by itself, and then read their commands from the input.
  const isCsh = name === 'csh' || name === 'tcsh';
  let args = ['-i', '-l', '-c', script];
  if (isCsh) args = ['-i', '-c', script];
  if (name === 'pwsh') args = ['-Login', '-Command', script];
  // A login bash skips .bashrc, where nvm puts itself, and that is the file a Linux terminal reads.
  if (name === 'bash' && platform === 'linux') args = ['-l', '-c', 'exec "$0" -i -c "$1"', shell, script];
  const input = `${script}\n`;
  const withoutExec = WITHOUT_EXEC[name];
  return [
    { args },
    // After `exec fish`, the new shell never sees the arguments, but it does read the input.
    { args, variables: IN_MULTIPLEXER, input },
    ...(withoutExec ? [{ args: withoutExec(script) }] : []),
    { args: isCsh ? ['-l'] : ['-l', '-c', script], input, loginOnly: true },
  ];
}

function shortfall(message: string, detail: string): Problem {
  const hint = `Have its start-up files skip whatever waits or takes over the terminal when \`${PROBING}\` is set.`;
  return { message, hint, detail: detail.trim().slice(-1000) || undefined };
}

/** Rejects if the shell gives nothing at all. */
export async function askLoginShell(shell: string, env: Environment, platform: NodeJS.Platform): Promise<ShellAnswer> {
  const marker = randomUUID();
  // One program with one quoted argument means the same in every shell. In nushell, `echo` prints nothing.
  const script = `/bin/sh -c 'echo ${marker}; /usr/bin/env -0; echo ${marker}'`;
  let complaint = '';
  let hangs = false;
  for (const { args, variables = {}, input, loginOnly } of launchesToTry(shell, script, platform)) {
    if (hangs && !loginOnly) continue;
    // Node's own pipes are sockets, which fish does not read commands from.
    const [program, words] = input ? ['/bin/sh', ['-c', PIPED, shell, ...args]] : [shell, args];
    const { stdout, stderr } = await runProgram(program, words, {
      env: { ...env, ...variables, [PROBING]: '1' },
      cwd: env.HOME,
      input,
      timeoutMs: loginOnly ? LOGIN_LIMIT_MS : INTERACTIVE_LIMIT_MS,
    }).catch((error: NodeJS.ErrnoException) => {
      if (error.code) {
        const hint = 'Set `SHELL` to a shell that is installed, for example with `chsh`.';
        throw new ProblemError({ message: `Your shell, ${shell}, cannot be started.`, hint, detail: error.message });
      }
      hangs = true;
      return { stdout: '', stderr: messageOf(error) };
    });
    complaint ||= stderr;
    const listing = new RegExp(`${marker}\\r?\\n(.*?\\0)${marker}`, 's').exec(stdout)?.[1];
    if (!listing) continue;
    const entries = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
    const restored = Object.fromEntries(Object.keys(variables).map((name) => [name, env[name]]));
    return {
      env: withChanges(without(Object.fromEntries(entries) as Environment, PROBE_VARIABLE), restored),
      problem: loginOnly
        ? shortfall(`Only the login files of ${shell} could be read, so some of your PATH may be missing.`, complaint)
        : undefined,
    };
  }
  throw new ProblemError(shortfall(`Your shell, ${shell}, did not say what your PATH is.`, complaint));
}
