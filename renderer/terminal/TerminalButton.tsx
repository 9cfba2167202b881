import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { MOD } from '../ui/format.ts';
import { toggleTerminal, useTerminalPanel } from './panels.ts';

export function TerminalButton({ sessionId }: { sessionId: string }): ReactNode {
  const panel = useTerminalPanel(sessionId);
  const unseen = panel?.hidden ? panel.tabs.find(({ command }) => command)?.command : undefined;
  return (
    <Button
      icon={SquareTerminal}
      className={unseen ? 'has-dot' : ''}
      aria-label="Terminal"
      aria-pressed={panel !== undefined && !panel.hidden}
      title={`Terminal (${MOD} \`)${unseen ? `, running ${unseen}` : ''}`}
      onClick={() => toggleTerminal(sessionId)}
    />
  );
}
