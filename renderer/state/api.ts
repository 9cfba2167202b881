import type { Bridge } from '../../shared/bridge.ts';
import type { Input, Method, Output } from '../../shared/contract.ts';
import type { Problem, Result } from '../../shared/problem.ts';
import { showProblem } from './toasts.ts';

export const bridge = (window as unknown as { gatehouse: Bridge }).gatehouse;

type Arguments<M extends Method> = Input<M> extends undefined ? [] : [input: Input<M>];

/** Calls main and returns the result. Showing a failure is left to the caller. */
export const invoke = <M extends Method>(method: M, ...[input]: Arguments<M>): Promise<Result<Output<M>>> =>
  bridge.call(method, input as Input<M>);

/** Calls main and returns the result. A failure is also shown in a toast. */
export async function invokeWithToast<M extends Method>(method: M, ...input: Arguments<M>): Promise<Result<Output<M>>> {
  const result = await invoke(method, ...input);
  if (!result.ok) showProblem(result.problem);
  return result;
}

/** Calls main without waiting for the result. A failure is shown in a toast. */
export function fireAndForget<M extends Method>(method: M, ...input: Arguments<M>): void {
  void invokeWithToast(method, ...input);
}

/** Calls main for a `FormDialog`. Returns the problem, which the form shows, or else what `onSuccess` returns. */
export async function invokeFromForm<M extends Method, Then = void>(
  method: M,
  input: Input<M>,
  onSuccess?: (value: Output<M>) => Then,
): Promise<Problem | Then | undefined> {
  const result = await bridge.call(method, input);
  return result.ok ? onSuccess?.(result.value) : result.problem;
}
