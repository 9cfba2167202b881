import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

// Where a registry lacks another system's optional package, npm locks an empty entry or none.
// `npm ci` then fails wherever the registry has it.
test.each(['.', 'test/clis'])('the lock file in %s pins every package, for every system', (folder) => {
  const lock = JSON.parse(readFileSync(join(import.meta.dirname, '../..', folder, 'package-lock.json'), 'utf8'));
  const packages = Object.entries(lock.packages).filter(([path]) => path !== '');
  const pinned = new Set(packages.filter(([, { version, integrity }]) => version && integrity).map(([path]) => path));
  const pinnedNames = new Set([...pinned].map((path) => path.split('node_modules/').at(-1)));
  const optionalNames = packages.flatMap(([, entry]) => Object.keys(entry.optionalDependencies ?? {}));

  expect(packages.map(([path]) => path).filter((path) => !pinned.has(path))).toEqual([]);
  expect(optionalNames.filter((name) => !pinnedNames.has(name))).toEqual([]);
});
