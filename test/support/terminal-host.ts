import { fork } from 'node:child_process';
import { join } from 'node:path';
import type { StartHost } from '../../main/terminal/host-protocol.ts';
import { projectRoot } from './machine.ts';

/** The terminal's host as a plain Node process, in place of Electron's utility process. */
export const nodeTerminalHost =
  (env: NodeJS.ProcessEnv, execArgv: string[] = []): StartHost =>
  ({ onMessage, onExit }) => {
    const child = fork(join(projectRoot, 'main/terminal/host/index.ts'), { env, execArgv });
    child.on('message', onMessage).once('exit', onExit);
    return { send: (message) => void child.send(message, () => {}), stop: () => void child.kill() };
  };
