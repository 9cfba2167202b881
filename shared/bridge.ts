import type { Input, Method, Output, Push } from './contract.ts';
import type { Result } from './problem.ts';

export const CALL_CHANNEL = 'gatehouse:call';
export const PUSH_CHANNEL = 'gatehouse:push';

/** All that the page can reach outside its sandbox, as `window.gatehouse`. */
export interface Bridge {
  call<M extends Method>(method: M, input: Input<M>): Promise<Result<Output<M>>>;
  onPush(listener: (push: Push) => void): void;
  pathOfDroppedFile(file: unknown): string;
}
