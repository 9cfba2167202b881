import type { History } from './history.ts';

/** By adapter id. Each loads when it is first needed. */
export const HISTORIES: ReadonlyMap<string, () => Promise<History>> = new Map([
  ['claude', async () => (await import('./claude.ts')).claudeHistory],
  ['codex', async () => (await import('./codex.ts')).codexHistory],
  ['copilot', async () => (await import('./copilot.ts')).copilotHistory],
]);
