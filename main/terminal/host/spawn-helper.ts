import { chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** On macOS node-pty starts programs through a helper, which its package ships without the permission to run. */
export function makeSpawnHelperRunnable(packageFolder: string): void {
  for (const arch of ['arm64', 'x64']) {
    const helper = join(packageFolder, 'prebuilds', `darwin-${arch}`, 'spawn-helper');
    if (existsSync(helper) && (statSync(helper).mode & 0o111) === 0) chmodSync(helper, 0o755);
  }
}
