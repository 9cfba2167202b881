import { spawn } from 'cross-spawn';
import { once } from 'node:events';
import { split } from 'shlex';
import which from 'which';
import { ProblemError } from '../../shared/problem.ts';
import { expandHome } from '../common/paths.ts';
import type { Environment } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';

const USUAL = {
  editor: ['code', 'cursor', 'zed', 'windsurf', 'codium', 'subl', 'idea'],
  terminal: {
    darwin: ['open -a Terminal .'],
    win32: ['wt -d .', 'cmd /c start cmd'],
  }[process.platform as string] ?? [
    'x-terminal-emulator',
    'gnome-terminal',
    'konsole',
    'xfce4-terminal',
    'kitty',
    'alacritty',
    'xterm',
  ],
};

/** Starts an editor on `path`, or a terminal in `folder`, which then outlives the app. */
export async function openIn(
  kind: keyof typeof USUAL,
  configured: string | undefined,
  folder: string,
  path: string,
  env: Environment,
): Promise<void> {
  const find = (program: string): Promise<string | null> =>
    which(expandHome(program, homeOf(env)), { path: env.PATH ?? '', pathExt: env.PATHEXT, nothrow: true });
  for (const line of configured ? [configured] : USUAL[kind]) {
    // A path with spaces or backslashes is taken whole before it is taken as words.
    const [name = '', ...args] = (await find(line)) ? [line] : split(line);
    const program = await find(name);
    if (!program) continue;
    const child = spawn(program, kind === 'editor' ? [...args, path] : args, {
      cwd: folder,
      env,
      detached: true,
      stdio: 'ignore',
    });
    child.unref();
    await once(child, 'spawn');
    return;
  }
  throw new ProblemError({
    message: configured ? `The ${kind} "${configured}" was not found.` : `No ${kind} was found.`,
    hint: 'Name its command in Settings.',
  });
}
