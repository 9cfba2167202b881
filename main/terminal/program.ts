import { userInfo } from 'node:os';
import type { Environment } from '../process/run-program.ts';
import { without } from '../process/user-environment.ts';

/** These describe the terminal that Gatehouse itself was started from. */
const OUTER_TERMINAL = /^(TMUX(_PANE)?|STY|WINDOW(ID)?|TERMCAP|COLUMNS|LINES|TERM_.*|VTE_VERSION|(KITTY|ITERM)_.*)$/;

export function userShell(env: Environment, platform = process.platform): { path: string; args: string[] } {
  if (platform === 'win32') return { path: 'powershell.exe', args: ['-NoLogo'] };
  // As each system's own terminal does it. On Linux the environment already comes from a login shell.
  return { path: env.SHELL || userInfo().shell || '/bin/sh', args: platform === 'darwin' ? ['-l'] : [] };
}

export const terminalEnvironment = (user: Environment, platform = process.platform): Environment => ({
  // An app that the Dock starts has no locale, and its shell would then garble all but ASCII.
  ...(platform === 'darwin' && { LANG: 'en_US.UTF-8' }),
  ...without(user, OUTER_TERMINAL),
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  TERM_PROGRAM: 'Gatehouse',
});
