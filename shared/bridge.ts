import type { Input, Method, Output, Push } from './contract.ts';
import type { Result } from './problem.ts';
import type { TerminalOutput, ViewMessage } from './terminal.ts';

export const CALL_CHANNEL = 'gatehouse:call';
export const PUSH_CHANNEL = 'gatehouse:push';
export const TERMINAL_CHANNEL = 'gatehouse:terminal';

/** All that the page can reach outside its sandbox, as `window.gatehouse`. */
export interface Bridge {
  call<M extends Method>(method: M, input: Input<M>): Promise<Result<Output<M>>>;
  onPush(listener: (push: Push) => void): void;
  pathOfDroppedFile(file: unknown): string;
  /** Keys and output, which are too many and too frequent for calls and pushes. */
  terminal: {
    send(message: ViewMessage): void;
    /** Returns a way to stop listening. */
    listen(listener: (output: TerminalOutput) => void): () => void;
  };
}
