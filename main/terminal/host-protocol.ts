import type { TerminalOutput, ViewMessage } from '../../shared/terminal.ts';
import type { Environment } from '../process/run-program.ts';

export interface Program {
  path: string;
  args: string[];
  env: Environment;
  cwd: string;
}

export type ToHost =
  | ViewMessage
  | { kind: 'start'; id: string; program: Program }
  | { kind: 'tail'; id: string; lines: number }
  | { kind: 'close'; id: string };

export type FromHost =
  | TerminalOutput
  | { kind: 'started'; id: string }
  | { kind: 'failed'; id: string; cause: 'load' | 'spawn'; detail: string }
  | { kind: 'foreground'; id: string; command?: string }
  | { kind: 'tail'; id: string; text: string }
  | { kind: 'exit'; id: string; code: number };

/** The process that holds every pty. It runs `host/index.ts`. */
export interface Host {
  send(message: ToHost): void;
  stop(): void;
}

export type StartHost = (listener: { onMessage: (message: FromHost) => void; onExit: () => void }) => Host;
