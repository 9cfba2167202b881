// Committing many new files, against `git add -A` and `git commit` on the same files.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createMachine, writeFiles } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';
import { alone, type Figure, ratio } from './figures.ts';
import { RUNS } from './rig/app.ts';

const FILES = 20_000;

async function timed(work: () => unknown) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function measure(): Promise<Figure[]> {
  const machine = createMachine();
  const core = await openTestCore(machine);
  const repo = join(machine.code, 'many');
  const git = (...args: string[]) => machine.git(repo, ...args);
  const names = Array.from({ length: FILES }, (_, index) => `src/${index % 200}/${index}.js`);
  writeFiles(repo, { 'staged.txt': '', ...Object.fromEntries(names.map((name) => [name, `// ${name}\n`])) });

  /** A new git folder each time, so that every run writes every object. */
  function reset() {
    rmSync(join(repo, '.git'), { recursive: true, force: true });
    git('init', '-q');
    git('config', 'gc.auto', '0');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
  }
  const samples = { plain: [], preview: [], whole: [], partial: [] };
  async function commit(paths: string[]) {
    let fingerprint;
    samples.preview.push(await timed(async () => ({ fingerprint } = await core.commits.preview(repo))));
    const took = await timed(() => core.commits.commit(repo, { message: 'Many', fingerprint, paths }));
    if (!git('show', '--shortstat', '--format=').includes(`${paths.length} files`))
      throw new Error('Files are missing.');
    return took;
  }
  try {
    for (let run = 0; run < RUNS; run++) {
      reset();
      samples.plain.push(await timed(() => git('add', '-A') + git('commit', '-qm', 'Many')));
      reset();
      samples.whole.push(await commit([...names, 'staged.txt']));
      reset();
      git('add', 'staged.txt');
      samples.partial.push(await commit(names));
    }
    return [
      ratio('Committing 20,000 new files, against plain git', 'ms', samples.whole, samples.plain, 2),
      ratio('The same, leaving out a staged file', 'ms', samples.partial, samples.plain, 2),
      alone('The list of those files in the dialog', 'ms', samples.preview),
    ];
  } finally {
    await core.close();
    machine.remove();
  }
}
