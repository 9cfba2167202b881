import { useEffect } from 'react';
import { COMMAND_IDS, COMMANDS } from '../../shared/commands.ts';
import { closeDialog } from '../state/dialogs.ts';
import { isDialogOpen } from '../state/mounted-dialogs.ts';
import { hasMod } from '../ui/format.ts';
import { runCommand } from './commands.ts';

/** Some layouts need Shift for punctuation, and others have no Latin letters, or no backtick. */
export function letterOf({ key, code }: KeyboardEvent): string {
  if (code === 'Backquote') return '`';
  return /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace(/^Key/, '');
}

export function handleShortcut(event: KeyboardEvent): void {
  if (!hasMod(event) || event.altKey || event.defaultPrevented) return;
  const latin = letterOf(event);
  const pressed = `CmdOrCtrl+${event.shiftKey && /^[A-Z]$/.test(latin) ? 'Shift+' : ''}${latin}`;
  const id = COMMAND_IDS.find((each) => COMMANDS[each].keys === pressed);
  if (!id) return;
  event.preventDefault();
  // A shortcut closes the open dialog, so ignore it while a form is open: what was typed there would be lost.
  if (event.repeat || isDialogOpen('form')) return;
  closeDialog();
  runCommand(id);
}

export function useShortcuts(): void {
  useEffect(() => {
    window.addEventListener('keydown', handleShortcut);
    return () => window.removeEventListener('keydown', handleShortcut);
  }, []);
}
