// Where `npm run dev` keeps its things. Each checkout has its own.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { projectRoot } from '../shell.mjs';

const checkoutHash = createHash('sha256').update(projectRoot).digest('hex').slice(0, 6);

// Not out/, which is what gets packaged and what the tests run.
export const bundleFolder = join(projectRoot, 'dist', 'dev');

// Outside the checkout, because the gate asks about any command that reads a folder around its data, and because
// `git clean` must not delete worktrees.
const profileFolder = join(homedir(), '.gatehouse-dev', `${basename(projectRoot)}-${checkoutHash}`);
export const dataFolder = join(profileFolder, 'data');

// Always the same for one checkout, so a second `npm run dev` finds it taken before it overwrites the first one's files.
export const port = Number(process.env.GATEHOUSE_DEV_PORT) || 20_000 + (parseInt(checkoutHash, 16) % 10_000);

/** Writes the first settings, which keep worktrees apart from those of the installed app. */
export function createProfile() {
  const settingsFile = join(dataFolder, 'settings.json');
  if (existsSync(settingsFile)) return;
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const settings = { worktreeRoot: join(profileFolder, 'worktrees') };
  writeFileSync(settingsFile, `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600 });
}
