import { join, split } from 'shlex';
import type { Action, ShellAction } from '../../shared/action.ts';
import { isInWindowsFolder } from '../common/windows-folders.ts';

// The model can name any program as its shell, so only the system's own are taken for granted.
const SYSTEM_SHELL = /^((\/usr(\/local)?|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/)?(ba|z|da)?sh$/;
const POWERSHELL = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i;
const ON_THE_PATH = /^((\/usr(\/local)?|\/opt\/homebrew)\/bin\/)?[\w.]+$/;
const POWERSHELL_FLAGS = /^(-(NoProfile|NoLogo|NonInteractive) )*-c(ommand)?$/i;

/** For a command of an agent that does not say which shell it uses. On Windows that is most often PowerShell. */
export const inUnknownShell = (platform: NodeJS.Platform): Pick<ShellAction, 'dialect' | 'shellUnknown'> =>
  platform === 'win32' ? { dialect: 'powershell', shellUnknown: true } : {};

function wordsOf(command: string): string[] {
  try {
    return split(command);
  } catch {
    return [];
  }
}

/**
 * An argument list, or its quoted form, as the line that the model wrote: without the `bash -lc` or `pwsh -Command`
 * around it. Any other list stays in bash's quotes, on Windows too, and the gate looks inside it.
 */
export function shellOfArguments(command: string | string[], cwd: string, notes: string[] = []): Action {
  const words = typeof command === 'string' ? wordsOf(command) : command;
  const [program = '', ...flags] = words;
  const script = flags.pop();
  const isPowerShell =
    !!script &&
    script !== '-' &&
    POWERSHELL.test(program) &&
    (ON_THE_PATH.test(program) || isInWindowsFolder(program)) &&
    POWERSHELL_FLAGS.test(flags.join(' '));
  const wrapped = isPowerShell || (SYSTEM_SHELL.test(program) && /^-l?c$/.test(flags.join(' ')));
  return {
    kind: 'shell',
    command: wrapped && script ? script : typeof command === 'string' ? command : join(command),
    cwd,
    dialect: isPowerShell ? 'powershell' : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}
