import type { ITheme } from '@xterm/xterm';
import type { TerminalColours } from '../../shared/terminal.ts';

const TOKENS = {
  foreground: 'text',
  background: 'sunken',
  cursor: 'text',
  cursorAccent: 'sunken',
  selectionBackground: 'terminal-selection',
  selectionInactiveBackground: 'terminal-selection',
  scrollbarSliderBackground: 'line-strong',
  scrollbarSliderHoverBackground: 'muted',
  scrollbarSliderActiveBackground: 'muted',
  black: 'terminal-black',
  red: 'danger',
  green: 'good',
  yellow: 'warning',
  blue: 'code-name',
  magenta: 'code-keyword',
  cyan: 'terminal-cyan',
  white: 'terminal-white',
  brightBlack: 'muted',
  brightRed: 'danger',
  brightGreen: 'good',
  brightYellow: 'warning',
  brightBlue: 'code-name',
  brightMagenta: 'code-keyword',
  brightCyan: 'terminal-cyan',
  brightWhite: 'terminal-bright-white',
} satisfies Partial<Record<keyof ITheme, string>>;

/** The design tokens as they are in the present scheme, each as `#rrggbb`. */
export function currentTheme(): ITheme & TerminalColours {
  // Only a colour that is in use has its `light-dark()` resolved.
  const probe = document.body.appendChild(document.createElement('i'));
  const colours = Object.entries(TOKENS).map(([name, token]) => {
    probe.style.color = `var(--${token})`;
    const channels = getComputedStyle(probe).color.match(/\d+/g)?.slice(0, 3) ?? [];
    return [name, `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`];
  });
  probe.remove();
  return Object.fromEntries(colours) as ITheme & TerminalColours;
}

export const terminalFont = (): string => getComputedStyle(document.body).getPropertyValue('--mono');
