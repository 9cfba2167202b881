import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { trustFilters } from '../../main/repos/filter-trust.ts';
import { type Machine, writeFiles } from './machine.ts';

/** Previews a commit and makes it, of these files or of all. */
export async function commitFiles({ commits }, folder: string, paths?: string[], message = 'Work') {
  const { fingerprint, files } = await commits.preview(folder);
  return commits.commit(folder, { message, fingerprint, paths: paths ?? files.map(({ path }) => path) });
}

/** Commits with plain git. */
export function commitAll(machine: Machine, folder: string, files: Record<string, string> = {}) {
  writeFiles(folder, files);
  machine.git(folder, 'add', '-A');
  machine.git(folder, 'commit', '-qm', `Change ${Object.keys(files)}`);
}

export function shellScript(file: string, body: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

export const hook = (repo: string, name: string, body: string) => shellScript(join(repo, '.git/hooks', name), body);

/** Answers yes to the question about a folder's filters. */
export async function trustFiltersOf({ git, store }, folder: string) {
  const { question } = await git.filters(folder);
  await store.commit((tx) => trustFilters(tx, question));
}

/** Shell code that waits, in a hook or a filter, until it is released. */
export function pausePoint(machine: Machine) {
  const [reached, released] = ['reached', 'released'].map((name) => join(machine.root, name));
  return {
    code: `touch ${reached}; until [ -e ${released} ]; do sleep 0.05; done`,
    reached: () => existsSync(reached),
    release: () => writeFileSync(released, ''),
  };
}
