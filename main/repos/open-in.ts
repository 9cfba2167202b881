import { spawn } from 'cross-spawn';
import { once } from 'node:events';
import { parse } from 'node:path';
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

/** True for a command that hands a file to whatever opens its type, which for a script means running it. */
export const opensByType = (command: string): boolean =>
  /(^|[/\\\s])(xdg-open|gio|kde-open\d?|wslview|explorer|start|open(?!.* -[abet]\b))(\.exe)?(\s|$)/i.test(command);

/** An editor that is not known gets the path alone. */
function editorArguments(program: string, path: string, line: number | undefined): string[] {
  const { name } = parse(program.toLowerCase());
  if (line === undefined) return [path];
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(name)) return ['--goto', `${path}:${line}`];
  if (/^(zed|zeditor|subl)$/.test(name)) return [`${path}:${line}`];
  if (/^(idea|webstorm|pycharm|goland|rider|clion|rubymine|phpstorm|kate|xed)(64)?$/.test(name))
    return ['--line', String(line), path];
  return /^([gm]vim|emacs|emacsclient|gedit)$/.test(name) ? [`+${line}`, path] : [path];
}

/** Starts an editor on `path`, or a terminal in `folder`, which then outlives the app. */
export async function openIn(
  kind: keyof typeof USUAL,
  configured: string | undefined,
  folder: string,
  path: string,
  env: Environment,
  line?: number,
): Promise<void> {
  const find = (program: string): Promise<string | null> =>
    which(expandHome(program, homeOf(env)), { path: env.PATH ?? '', pathExt: env.PATHEXT, nothrow: true });
  for (const command of configured ? [configured] : USUAL[kind]) {
    // A path with spaces or backslashes is taken whole before it is taken as words.
    const [name = '', ...args] = (await find(command)) ? [command] : split(command);
    const program = await find(name);
    if (!program) continue;
    const child = spawn(program, kind === 'editor' ? [...args, ...editorArguments(program, path, line)] : args, {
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
