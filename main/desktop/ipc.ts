import { ipcMain } from 'electron';
import { CALL_CHANNEL } from '../../shared/bridge.ts';
import { ProblemError, problemOf, type Result } from '../../shared/problem.ts';
import type { Log } from '../common/log.ts';
import type { MainWindow } from './window.ts';

export type Dispatch = (method: unknown, input: unknown) => unknown;

/** Answers the window's calls, once `dispatch` is ready. The sender is checked here alone. */
export function answerCalls(window: MainWindow, dispatch: Promise<Dispatch>, log: Log): void {
  ipcMain.handle(CALL_CHANNEL, async (event, method: unknown, input: unknown): Promise<Result<unknown>> => {
    try {
      if (!window.sent(event)) throw new Error('This page may not call Gatehouse.');
      return { ok: true, value: await (await dispatch)(method, input) };
    } catch (error) {
      if (!(error instanceof ProblemError)) log.error(`The call "${String(method)}" failed`, error);
      return { ok: false, problem: problemOf(error) };
    }
  });
}
