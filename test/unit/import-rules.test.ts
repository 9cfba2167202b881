import { ESLint } from 'eslint';
import { join } from 'node:path';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/machine.ts';

// The project's own configuration, without the rules that would load the type checker.
const eslint = new ESLint({ cwd: projectRoot, overrideConfig: typescript.configs.disableTypeChecked });

async function importFaults(file: string, text: string) {
  const [{ messages }] = await eslint.lintText(text, { filePath: join(projectRoot, file) });
  return messages.filter(({ ruleId }) => ruleId?.includes('imports')).map(({ message }) => message);
}

test.each([
  ['main/gate/new.ts', "import type { Core } from '../core.ts';", /main\/gate\/ may not import main\/core\.ts/],
  ['main/sessions/record/new.ts', "export * from '../run/runner.ts';", /may not import main\/sessions\/run\//],
  ['main/gate/policy/new.ts', "await import('../pending.ts');", /may not import main\/gate\//],
  ['main/elsewhere/new.ts', "import '../common/log.ts';", /is in no layer/],
  ['main/actions/new.ts', "import { app } from 'electron';", /import Electron/],
  ['main/agents/new.ts', "import { spawn } from 'node:child_process';", /through the spawner/],
  [
    'main/gate/pending.ts',
    "import type { SessionGate } from './session-gate.ts';",
    /makes a cycle: .* → main\/gate\/pending/,
  ],
])('%s may not hold `%s`', async (file, text, fault) => {
  expect(await importFaults(file, text)).toEqual([expect.stringMatching(fault)]);
});

test('an import that points down is fine', async () => {
  expect(await importFaults('main/sessions/new.ts', "import './run/runner.ts';\nimport '../store/store.ts';")).toEqual(
    [],
  );
});
