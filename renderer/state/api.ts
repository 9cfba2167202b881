import type { Bridge } from '../../shared/bridge.ts';
import type { Input, Method, Output } from '../../shared/contract.ts';
import type { Problem, Result } from '../../shared/problem.ts';
import { showProblem } from './toasts.ts';

export const bridge = (window as unknown as { gatehouse: Bridge }).gatehouse;

type Arguments<M extends Method> = Input<M> extends undefined ? [] : [input: Input<M>];

/** Calls main. The caller shows any failure. */
export const invoke = <M extends Method>(method: M, ...[input]: Arguments<M>): Promise<Result<Output<M>>> =>
  bridge.call(method, input as Input<M>);

/** Calls main. A failure is shown to the person, and returned too. */
export async function invokeWithToast<M extends Method>(method: M, ...input: Arguments<M>): Promise<Result<Output<M>>> {
  const result = await invoke(method, ...input);
  if (!result.ok) showProblem(result.problem);
  return result;
}

/** A call whose result nobody waits for. */
export function fireAndForget<M extends Method>(method: M, ...input: Arguments<M>): void {
  void invokeWithToast(method, ...input);
}

/** Calls main and hands its answer on, or returns the failure for the caller to show. */
export async function invokeFromForm<M extends Method, Then = void>(
  method: M,
  input: Input<M>,
  onSuccess?: (value: Output<M>) => Then,
): Promise<Problem | Then | undefined> {
  const result = await bridge.call(method, input);
  return result.ok ? onSuccess?.(result.value) : result.problem;
}
