import { join, split } from 'shlex';
import type { Action } from '../../shared/action.ts';

// The model can name any program as its shell, so only the system's own are taken for granted.
const SYSTEM_SHELL = /^((\/usr(\/local)?|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/)?(ba|z|da)?sh$/;
const POWERSHELL = /^(.*[\\/])?(pwsh|powershell)(\.exe)?$/i;

function wordsOf(command: string): string[] {
  try {
    return split(command);
  } catch {
    return [];
  }
}

/** An argument list, or its quoted form, as the line that the model wrote: without the `bash -lc` around it. */
export function shellOfArguments(command: string | string[], cwd: string, notes: string[] = []): Action {
  const words = typeof command === 'string' ? wordsOf(command) : command;
  const [program = '', flag = '', script] = words;
  const wrapped = words.length === 3 && SYSTEM_SHELL.test(program) && /^-l?c$/.test(flag);
  return {
    kind: 'shell',
    command: wrapped && script ? script : typeof command === 'string' ? command : join(command),
    cwd,
    dialect: POWERSHELL.test(program) ? 'powershell' : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}
