import { z } from 'zod';
import { contract, type Handlers, type Method } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Dispatch } from './ipc.ts';

const isMethod = (name: unknown): name is Method => typeof name === 'string' && Object.hasOwn(contract, name);

/** Passes each call to its handler. The arguments are checked here alone. */
export function dispatcher(handlers: Handlers): Dispatch {
  return (method, raw) => {
    if (!isMethod(method)) throw new Error('There is no such call.');
    const input = contract[method].input.safeParse(raw);
    if (!input.success)
      throw new ProblemError({
        message: `Gatehouse cannot accept this input for "${method}".`,
        detail: z.prettifyError(input.error),
      });
    const handle = handlers[method] as (input: unknown) => unknown;
    return handle(input.data);
  };
}
