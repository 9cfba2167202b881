// What the rest of the page knows of the terminal. xterm itself is loaded with the first panel.
import { create } from 'zustand';
import type { TerminalPanel } from '../../shared/terminal.ts';
import { focusComposer } from '../composer/focus.ts';
import { fireAndForget, invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { isMac, MOD } from '../ui/format.ts';

interface Focus {
  /** The person has asked for the terminal, and it takes the keyboard as soon as it is drawn. */
  wanted: boolean;
  held: boolean;
}

export const useTerminalFocus = create<Focus>(() => ({ wanted: false, held: false }));

export function terminalHasKeyboard(): boolean {
  const { wanted, held } = useTerminalFocus.getState();
  return wanted || held;
}

/** The keys for the next entry in Needs you. In a terminal, Ctrl J would enter the line. */
export const useNextNeedKeys = (): string =>
  useTerminalFocus(({ held }) => (held && !isMac ? `${MOD} ⇧ J` : `${MOD} J`));

const panelIn = (panels: TerminalPanel[], id: string): TerminalPanel | undefined =>
  panels.find(({ sessionId }) => sessionId === id);

export const useTerminalPanel = (sessionId: string): TerminalPanel | undefined =>
  useApp((app) => panelIn(app.terminals, sessionId));

let opening = false;

export async function openTab(sessionId: string): Promise<void> {
  if (opening) return;
  opening = true;
  useTerminalFocus.setState({ wanted: true });
  const { ok } = await invokeWithToast('openTerminalTab', sessionId);
  opening = false;
  const { view } = useApp.getState();
  if (!ok || view.kind !== 'session' || view.id !== sessionId) useTerminalFocus.setState({ wanted: false });
}

export function showTab(id: string): void {
  useTerminalFocus.setState({ wanted: true });
  fireAndForget('showTerminalTab', id);
}

export function closeTab(id: string): void {
  useTerminalFocus.setState({ wanted: true });
  fireAndForget('closeTerminalTab', id);
}

export function hideTerminal(sessionId: string): void {
  fireAndForget('hideTerminal', sessionId);
  focusComposer();
}

export function toggleTerminal(sessionId: string): void {
  const panel = panelIn(useApp.getState().terminals, sessionId);
  // After a set-up, its ended tab is all that there is, and the person wants a shell.
  if (!panel || (panel.hidden && panel.tabs.every(({ exitCode }) => exitCode !== undefined))) void openTab(sessionId);
  else if (panel.hidden) showTab(panel.selectedId);
  else hideTerminal(sessionId);
}

/** As `toggleTerminal`, but a terminal that is on screen gets the keyboard before it is hidden. */
export function reachTerminal(sessionId: string): void {
  const panel = panelIn(useApp.getState().terminals, sessionId);
  if (panel && !panel.hidden && !terminalHasKeyboard()) showTab(panel.selectedId);
  else toggleTerminal(sessionId);
}
