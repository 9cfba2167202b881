import { Check, CircleAlert, type LucideIcon, Play, Terminal, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { TerminalPanel, TerminalTab } from '../../shared/terminal.ts';
import { Button } from '../ui/Button.tsx';
import { closeTab, showTab } from './panels.ts';

function stateOf({ command, exitCode }: TerminalTab): { Icon: LucideIcon; word?: string } {
  if (exitCode === 0) return { Icon: Check, word: 'finished' };
  if (exitCode !== undefined) return { Icon: CircleAlert, word: 'failed' };
  return command ? { Icon: Play, word: 'running' } : { Icon: Terminal };
}

/** Buttons in a group, since a `tablist` may not hold the buttons that close its tabs. */
export function TerminalTabs({ panel: { tabs, selectedId } }: { panel: TerminalPanel }): ReactNode {
  const selected = useRef<HTMLDivElement>(null);
  useEffect(() => void selected.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }), [selectedId]);
  return (
    <div className="terminal-tabs" role="group" aria-label="Tabs">
      {tabs.map((tab) => {
        const { Icon, word } = stateOf(tab);
        const label = tab.command ?? tab.name;
        const current = tab.id === selectedId;
        return (
          <div key={tab.id} ref={current ? selected : undefined} className={`terminal-tab ${word ?? ''}`}>
            <button
              type="button"
              aria-current={current}
              aria-label={word ? `${label}, ${word}` : label}
              onClick={() => showTab(tab.id)}
            >
              <Icon aria-hidden />
              <span className="truncate">{label}</span>
            </button>
            <Button variant="quiet" icon={X} aria-label={`Close ${label}`} onClick={() => closeTab(tab.id)} />
          </div>
        );
      })}
    </div>
  );
}
