import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installBootstrap } from '../support/bootstrap.ts';
import { writeFiles } from '../support/machine.ts';

const TOOLS = {
  eslint: 'eslint/bin/eslint.js',
  prettier: 'prettier/bin/prettier.cjs',
  tsc: 'typescript/bin/tsc',
  vitest: 'vitest/vitest.mjs',
};

/** The scripts, with a stand-in for each tool. The one named `failing` fails. */
async function withTools(failing?: string) {
  const bootstrap = await installBootstrap();
  writeFiles(bootstrap.app, { 'package-lock.json': {}, 'node_modules/.package-lock.json': {} });
  for (const [name, script] of Object.entries(TOOLS)) {
    const program = bootstrap.program(name, `process.exit(${name === failing ? 1 : 0})`);
    writeFiles(join(bootstrap.app, 'node_modules'), { [script]: `import(${JSON.stringify(program)})` });
  }
  return bootstrap;
}

describe.runIf(process.platform !== 'win32')('npm run check', () => {
  test('runs lint, types and the quick tests, and fetches neither Electron nor an agent', async () => {
    const { run, callsOf, mirror } = await withTools();
    expect(await run('run.mjs', ['check'])).toMatchObject({ status: 0 });
    expect(callsOf('eslint')).toEqual(['eslint --max-warnings 0 .']);
    expect(callsOf('prettier')).toEqual([expect.stringContaining('--cache')]);
    expect(callsOf('tsc')).toContainEqual(expect.stringContaining('-p main --incremental'));
    expect(callsOf('vitest')).toEqual([expect.stringContaining('--project unit')]);
    expect(callsOf('npm')).toEqual([]);
    expect(mirror.requests).toBe(0);
  });

  test.each(Object.keys(TOOLS))('fails when %s does', async (name) => {
    const { run } = await withTools(name);
    expect(await run('run.mjs', ['check'])).toMatchObject({ status: 1 });
  });

  test('shares no cache with npm test', async () => {
    const { run, callsOf } = await withTools();
    await run('run.mjs', ['test', 'lint']);
    await run('run.mjs', ['test', 'types']);
    expect(callsOf('prettier')).toEqual(['prettier --check --log-level warn .']);
    expect(callsOf('tsc')).toContain('tsc -p main');
  });
});
