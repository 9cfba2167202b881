import { type ReactNode, useEffect } from 'react';
import { useTerminalFocus, useTerminalPanel } from './panels.ts';
import { loadedLate } from '../ui/loadedLate.tsx';

const TerminalPane = loadedLate(async () => (await import('./TerminalPane.tsx')).TerminalPane);

/** The place of a session's terminal, which is empty until that is shown. */
export function TerminalDock({ sessionId }: { sessionId: string }): ReactNode {
  const panel = useTerminalPanel(sessionId);
  useEffect(() => () => useTerminalFocus.setState({ wanted: false }), []);
  if (!panel || panel.hidden) return null;
  return <TerminalPane panel={panel} />;
}
