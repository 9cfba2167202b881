import './commands.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { COMMANDS } from '../../shared/commands.ts';
import { closeDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { formatKeys, isMac } from '../ui/format.ts';

const SECTIONS: Record<string, [label: string, keys: string][]> = {
  Anywhere: [
    ...Object.values(COMMANDS).flatMap(({ label, keys }): [string, string][] =>
      keys ? [[label.replace('…', ''), keys]] : [],
    ),
    ['Zoom in, out, reset', 'CmdOrCtrl+= − 0'],
  ],
  'In an approval': [
    ['Allow once', 'CmdOrCtrl+↵'],
    ['Allow for session', 'CmdOrCtrl+Shift+↵'],
    ['Always allow', 'CmdOrCtrl+Shift+A'],
    ['Edit the rule', 'CmdOrCtrl+E'],
    ['Deny', 'CmdOrCtrl+D'],
    ['Later', 'Esc'],
  ],
  'In Changes': [
    ['Next and previous file', 'N P'],
    ['Next and previous hunk', 'J K'],
    ['Mark as viewed', 'V'],
  ],
  'In a message': [
    ['Send', '↵'],
    ['Queue, during a turn', 'Alt+↵'],
    ['New line', 'Shift+↵'],
    ['Name a file', '@'],
    ["The agent's commands", '/'],
    ['Earlier messages', '↑ ↓'],
  ],
  'In the terminal': [
    ['Go to the message', 'CmdOrCtrl+Shift+L'],
    ['Find anything, next in Needs you', 'CmdOrCtrl+Shift+K J'],
    ['Copy, paste', isMac ? 'CmdOrCtrl+C V' : 'CmdOrCtrl+Shift+C V'],
    ['Add the selection to the message', 'CmdOrCtrl+Shift+S'],
    ['New tab, close tab', 'CmdOrCtrl+Shift+T W'],
    ['Previous, next tab', 'CmdOrCtrl+PgUp PgDn'],
  ],
};

export function Shortcuts(): ReactNode {
  return (
    <Dialog label="Keyboard shortcuts" onDismiss={closeDialog}>
      <header>
        <h2 className="grow">Keyboard shortcuts</h2>
        <Button variant="quiet" icon={X} aria-label="Close" onClick={closeDialog} />
      </header>
      <div className="dialog-body shortcuts" tabIndex={0} role="group" aria-label="Shortcuts">
        {Object.entries(SECTIONS).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            {rows.map(([label, keys]) => (
              <p key={label}>
                {label}
                <kbd>{formatKeys(keys)}</kbd>
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
