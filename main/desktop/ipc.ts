import { ipcMain } from 'electron';
import { z } from 'zod';
import { CALL_CHANNEL } from '../../shared/bridge.ts';
import { contract, type Handlers, type Method } from '../../shared/contract.ts';
import { ProblemError, problemOf, type Result } from '../../shared/problem.ts';
import type { Log } from '../common/log.ts';
import type { MainWindow } from './window.ts';

const isMethod = (name: unknown): name is Method => typeof name === 'string' && Object.hasOwn(contract, name);

/** Answers the window's calls, once `handlers` are ready. The sender and the arguments are checked here alone. */
export function answerCalls(window: MainWindow, handlers: Promise<Handlers>, log: Log): void {
  ipcMain.handle(CALL_CHANNEL, async (event, method: unknown, raw: unknown): Promise<Result<unknown>> => {
    try {
      if (!window.sent(event)) throw new Error('This page may not call Gatehouse.');
      if (!isMethod(method)) throw new Error('There is no such call.');
      const input = contract[method].input.safeParse(raw);
      if (!input.success)
        throw new ProblemError({
          message: `Gatehouse cannot accept this input for "${method}".`,
          detail: z.prettifyError(input.error),
        });
      const handle = (await handlers)[method] as (input: unknown) => unknown;
      return { ok: true, value: await handle(input.data) };
    } catch (error) {
      if (!(error instanceof ProblemError)) log.error(`The call "${String(method)}" failed`, error);
      return { ok: false, problem: problemOf(error) };
    }
  });
}
