import { useEffect } from 'react';
import { COMMAND_IDS, COMMANDS } from '../../shared/commands.ts';
import type { Input } from '../../shared/contract.ts';
import { keyName } from '../../shared/keys.ts';
import { fireAndForget } from '../state/api.ts';
import { closeDialog } from '../state/dialogs.ts';
import { isDialogOpen } from '../state/mounted-dialogs.ts';
import { hasMod } from '../ui/format.ts';
import { runCommand } from './commands.ts';

/** The menu has these too, but only where a US keyboard has them. */
const ZOOM: Record<string, Input<'zoom'>> = { '=': 'in', '-': 'out', '0': 'reset' };

export function handleShortcut(event: KeyboardEvent): void {
  if (!hasMod(event) || event.altKey || event.defaultPrevented) return;
  const name = keyName(event);
  const zoom = ZOOM[name];
  if (zoom) {
    event.preventDefault();
    return fireAndForget('zoom', zoom);
  }
  const pressed = `CmdOrCtrl+${event.shiftKey && /^[A-Z]$/.test(name) ? 'Shift+' : ''}${name}`;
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
