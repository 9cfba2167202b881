import type { Bridge } from '../../shared/bridge.ts';
import type { Input, Method, Output } from '../../shared/contract.ts';
import type { Result } from '../../shared/problem.ts';
import { showProblem } from './problems.ts';

export const bridge = (window as unknown as { gatehouse: Bridge }).gatehouse;

type Arguments<M extends Method> = Input<M> extends undefined ? [] : [input: Input<M>];

/** Calls main. A failure is shown to the person, and returned too. */
export async function call<M extends Method>(method: M, ...[input]: Arguments<M>): Promise<Result<Output<M>>> {
  const result = await bridge.call(method, input as Input<M>);
  if (!result.ok) showProblem(result.problem);
  return result;
}

/** A call whose result nobody waits for. */
export function act<M extends Method>(method: M, ...input: Arguments<M>): void {
  void call(method, ...input);
}
