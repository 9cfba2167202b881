import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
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

/**
 * Builds each bundle now and whenever its source changes. Calls `onBuilt` each time that all are up to date, so code
 * that does not compile leaves the running app alone.
 * @param {Record<string, import('vite').InlineConfig>} configs
 * @param {() => void} onBuilt
 */
export async function watchBundles(configs, onBuilt) {
  writeManifest();
  const outOfDate = new Set(Object.keys(configs));
  for (const [name, config] of Object.entries(configs)) {
    const outDir = join(bundleFolder, name);
    rmSync(outDir, { recursive: true, force: true });
    /** @type {import('vite').Plugin} */
    const reporter = {
      name: 'gatehouse:report-builds',
      buildStart() {
        outOfDate.add(name);
      },
      writeBundle() {
        outOfDate.delete(name);
        if (outOfDate.size === 0) onBuilt();
      },
    };
    // A rebuild keeps the old files, because the running app loads some of them late.
    const options = { outDir, emptyOutDir: false, sourcemap: true, license: false, watch: {} };
    await build(mergeConfig(config, { logLevel: 'warn', plugins: [reporter], build: options }));
  }
}
