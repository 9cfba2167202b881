import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, mergeConfig } from 'vite';
import { manifest, projectRoot } from '../shell.mjs';
import { bundleFolder } from './profile.mjs';

/** Electron takes the app's name, version and entry point from a package.json. */
function writeManifest() {
  const { name, productName, version, type } = manifest;
  const main = relative(bundleFolder, join(projectRoot, 'build', 'dev', 'entry.mjs'));
  mkdirSync(bundleFolder, { recursive: true });
  writeFileSync(join(bundleFolder, 'package.json'), JSON.stringify({ name, productName, version, type, main }));
}

/** @param {import('vite').Rolldown.OutputBundle} bundle */
function digestOf(bundle) {
  const hash = createHash('sha256');
  for (const file of Object.values(bundle)) hash.update(file.type === 'chunk' ? file.code : file.source);
  return hash.digest('hex');
}

/**
 * Builds each bundle now and whenever its source changes. Calls `onBuilt` when all are up to date and one has changed,
 * so neither code that does not compile nor a save that changes nothing disturbs the running app.
 * @param {Record<string, import('vite').InlineConfig>} configs
 * @param {() => void} onBuilt
 */
export async function watchBundles(configs, onBuilt) {
  writeManifest();
  // The main process reads the window's and the tray's icons from here.
  cpSync(join(projectRoot, 'renderer', 'public'), join(bundleFolder, 'renderer'), { recursive: true });
  const outOfDate = new Set(Object.keys(configs));
  let changed = false;
  for (const [name, config] of Object.entries(configs)) {
    const outDir = join(bundleFolder, name);
    rmSync(outDir, { recursive: true, force: true });
    let lastDigest = '';
    /** @type {import('vite').Plugin} */
    const reporter = {
      name: 'gatehouse:report-builds',
      buildStart() {
        outOfDate.add(name);
      },
      writeBundle(_, bundle) {
        const digest = digestOf(bundle);
        if (digest !== lastDigest) changed = true;
        lastDigest = digest;
        outOfDate.delete(name);
        if (outOfDate.size > 0 || !changed) return;
        changed = false;
        onBuilt();
      },
    };
    // A rebuild keeps the old files, because the running app loads some of them late.
    const options = { outDir, emptyOutDir: false, sourcemap: true, license: false, watch: {} };
    await build(mergeConfig(config, { logLevel: 'warn', plugins: [reporter], build: options }));
  }
}
