import { COMMAND_IDS, type CommandId, COMMANDS } from '../../shared/commands.ts';
import { keyName } from '../../shared/keys.ts';
import { runCommand } from '../commands/commands.ts';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { hasMod, isMac } from '../ui/format.ts';
import { closeTab, openTab, showTab } from './panels.ts';
import { quoteInComposer } from './quote.ts';

export interface KeyTarget {
  sessionId: string;
  tabId: string;
  selection: () => string;
  takeSelection: () => string;
  type: (data: string) => void;
}

function stepTab({ sessionId, tabId }: KeyTarget, step: number): void {
  const tabs = useApp.getState().terminals.find((panel) => panel.sessionId === sessionId)?.tabs ?? [];
  const next = tabs.at((tabs.findIndex(({ id }) => id === tabId) + step) % tabs.length);
  if (next) showTab(next.id);
}

function copy(text: string): void {
  if (text) fireAndForget('copyText', text);
}

/** A terminal cannot tell Ctrl Shift K from Ctrl K, so no program loses a key to these. */
function withShift(letter: string, target: KeyTarget): (() => void) | undefined {
  const own: Record<string, () => void> = {
    C: () => copy(target.selection()),
    S: () => quoteInComposer(target.sessionId, target.takeSelection()),
    T: () => void openTab(target.sessionId),
    W: () => closeTab(target.tabId),
  };
  const commandOn = (keys: string): CommandId | undefined => COMMAND_IDS.find((id) => COMMANDS[id].keys === keys);
  const command = commandOn(`CmdOrCtrl+Shift+${letter}`) ?? commandOn(`CmdOrCtrl+${letter}`);
  return own[letter] ?? (command && (() => runCommand(command)));
}

function actionFor(event: KeyboardEvent, target: KeyTarget): (() => void) | undefined {
  const letter = keyName(event);
  if (letter === '`') return () => runCommand('terminal');
  if (event.key === 'PageDown') return () => stepTab(target, 1);
  if (event.key === 'PageUp') return () => stepTab(target, -1);
  return event.shiftKey && /^[A-Z]$/.test(letter) ? withShift(letter, target) : undefined;
}

/** Acts on a key that is the app's, and returns false for it. The program in the terminal gets every other. */
export function offerKey(event: KeyboardEvent, target: KeyTarget): boolean {
  if (event.type !== 'keydown' || !hasMod(event) || event.altKey) return true;
  // The browser pastes on these keys, and xterm takes the text from there.
  if (event.shiftKey && keyName(event) === 'V') return false;
  const action = actionFor(event, target);
  if (action) {
    event.preventDefault();
    if (!event.repeat) action();
    return false;
  }
  // xterm passes over Ctrl /, which is undo in a shell. The page would show its shortcuts.
  if (!isMac && keyName(event) === '/') {
    event.preventDefault();
    target.type('\x1f');
    return false;
  }
  return true;
}
