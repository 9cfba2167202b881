import { ipcMain, utilityProcess } from 'electron';
import { TERMINAL_CHANNEL } from '../../shared/bridge.ts';
import { viewMessage } from '../../shared/inputs.ts';
import type { Log } from '../common/log.ts';
import type { StartHost } from '../terminal/host-protocol.ts';
import type { Terminals } from '../terminal/terminals.ts';
import type { MainWindow } from './window.ts';

/** A release cannot run Electron as plain Node, so the host is a utility process. */
export function terminalHost(script: string, log: Log): StartHost {
  return ({ onMessage, onExit }) => {
    const child = utilityProcess.fork(script, [], {
      serviceName: 'Gatehouse terminal',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    child.stderr?.on('data', (text) => log.warn(`The terminal's process: ${String(text)}`));
    child.on('message', onMessage).once('exit', onExit);
    return { send: (message) => child.postMessage(message), stop: () => void child.kill() };
  };
}

/** Passes on what our own page sends on the terminal's channel. Nothing else can type into a terminal. */
export function listenToTerminalView(window: MainWindow, terminals: Terminals): void {
  ipcMain.on(TERMINAL_CHANNEL, (event, raw: unknown) => {
    const message = window.sent(event) ? viewMessage.safeParse(raw).data : undefined;
    if (message) terminals.fromView(message);
  });
}
