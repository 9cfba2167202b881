import { CALL_CHANNEL } from '../../shared/bridge.ts';
import type { AppWindow } from './app.ts';

/** Keeps the window's calls of one method waiting, as a slow disk would, until the returned function is called. */
export async function holdCalls({ electronApp }: AppWindow, method: string) {
  await electronApp.evaluate(
    ({ ipcMain }, [channel, held]) => {
      // Electron has no public way to read a handler.
      const answer = ipcMain._invokeHandlers.get(channel);
      const released = new Promise((resolve) => (globalThis.releaseCalls = resolve));
      ipcMain.removeHandler(channel);
      ipcMain.handle(channel, async (event, name, input) => {
        if (name === held) await released;
        return answer(event, name, input);
      });
    },
    [CALL_CHANNEL, method],
  );
  return () => electronApp.evaluate(() => globalThis.releaseCalls());
}
