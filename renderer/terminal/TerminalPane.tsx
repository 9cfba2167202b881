import '@xterm/xterm/css/xterm.css';
import './terminal.css';
import { ChevronDown, MessageSquareQuote, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { TerminalPanel } from '../../shared/terminal.ts';
import { focusComposer } from '../composer/focus.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { formatKeys } from '../ui/format.ts';
import { Splitter } from '../ui/Splitter.tsx';
import { hideTerminal, openTab, terminalHasKeyboard, useTerminalFocus } from './panels.ts';
import { quoteInComposer } from './quote.ts';
import { TerminalTabs } from './TerminalTabs.tsx';
import { TerminalView } from './terminal-view.ts';

const HEIGHT = { min: 120, max: 1200 };

export function TerminalPane({ panel }: { panel: TerminalPanel }): ReactNode {
  const { sessionId, selectedId } = panel;
  const height = useApp((app) => app.panes.terminalHeight);
  const focusWanted = useTerminalFocus(({ wanted }) => wanted);
  const screen = useRef<HTMLDivElement>(null);
  const view = useRef<TerminalView>(undefined);
  const hadKeyboard = useRef(false);
  const [selecting, setSelecting] = useState(false);
  const exitCode = panel.tabs.find(({ id }) => id === selectedId)?.exitCode;

  useLayoutEffect(() => {
    if (!screen.current) return;
    const opened = new TerminalView(screen.current, { sessionId, tabId: selectedId, onSelection: setSelecting });
    view.current = opened;
    if (hadKeyboard.current) opened.focus();
    return () => {
      hadKeyboard.current = terminalHasKeyboard();
      opened.dispose();
      setSelecting(false);
    };
  }, [sessionId, selectedId]);

  useEffect(() => {
    if (!focusWanted) return;
    view.current?.focus();
    useTerminalFocus.setState({ wanted: false });
  }, [focusWanted]);

  // The last tab may close by itself, and the keyboard must not be left with nothing.
  useEffect(
    () => () => {
      if (document.activeElement === document.body) focusComposer();
    },
    [],
  );

  return (
    <section className="terminal-pane" aria-label="Terminal panel" style={{ height }}>
      <Splitter pane="terminalHeight" label="Height of the terminal" edge="top" {...HEIGHT} />
      <header>
        <TerminalTabs panel={panel} />
        <Button
          variant="quiet"
          icon={Plus}
          aria-label="New tab"
          title={`New tab (${formatKeys('CmdOrCtrl+Shift+T')})`}
          onClick={() => void openTab(sessionId)}
        />
        <span className="grow" />
        {exitCode !== undefined && <small>{exitCode === 0 ? 'Finished' : `Ended with exit code ${exitCode}`}</small>}
        {selecting && (
          <Button
            icon={MessageSquareQuote}
            keys={formatKeys('CmdOrCtrl+Shift+S')}
            onClick={() => quoteInComposer(sessionId, view.current?.takeSelection() ?? '')}
          >
            Add to message
          </Button>
        )}
        <Button
          variant="quiet"
          icon={ChevronDown}
          aria-label="Hide the panel"
          onClick={() => hideTerminal(sessionId)}
        />
      </header>
      <div ref={screen} className="terminal-screen" />
    </section>
  );
}
