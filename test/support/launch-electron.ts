import { _electron } from '@playwright/test';

/**
 * Playwright's `evaluate` interrupts a busy main process, and a garbage collection then loses its result.
 * Here it waits for a task of its own.
 */
export async function launchElectron(options: Parameters<typeof _electron.launch>[0]) {
  const electronApp = await _electron.launch(options);
  const evaluate = electronApp.evaluate.bind(electronApp);
  electronApp.evaluate = (work, argument) =>
    evaluate(new Function('...given', `return new Promise(setImmediate).then(() => (${work})(...given))`), argument);
  return electronApp;
}
