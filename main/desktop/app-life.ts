import { app, dialog } from 'electron';
import { z } from 'zod';
import { problemOf } from '../../shared/problem.ts';

/** Returns false in a second instance, which has then handed its folders to the first. */
export function claimInstance(folders: string[], onSecondInstance: (folders: string[]) => void): boolean {
  app.on('second-instance', (_event, _argv, _cwd, data) =>
    onSecondInstance(z.array(z.string()).safeParse(data).data ?? []),
  );
  return app.requestSingleInstanceLock(folders);
}

/** Holds back quitting until `close` has stopped the agents and flushed the store. */
export function closeBeforeQuit(close: () => Promise<void>): void {
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    closing ??= close().finally(() => app.exit(0));
  });
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.quit());
}

export function giveUp(error: unknown): void {
  const { message, hint, detail } = problemOf(error);
  const text = [message, hint, detail].filter(Boolean).join('\n\n');
  console.error(text);
  dialog.showErrorBox('Gatehouse cannot start', text);
  app.exit(1);
}
