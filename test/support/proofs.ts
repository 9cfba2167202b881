import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf } from '../../main/agents/trial/proofs.ts';
import { projectRoot, realCli } from './machine.ts';

const PACKAGES = {
  claude: '@anthropic-ai/claude-code',
  codex: '@openai/codex',
  copilot: '@github/copilot',
  opencode: 'opencode-ai',
};

/** Records that each real CLI in a machine's `bin` has passed the sandbox's trial, which takes seconds. */
export async function storeProofs(store, bin: string) {
  const { dependencies } = JSON.parse(readFileSync(join(projectRoot, 'test/clis/package.json'), 'utf8'));
  for (const [id, name] of Object.entries(PACKAGES)) {
    const path = join(bin, id);
    if ([path, realCli(id)].every((each) => existsSync(each)) && realpathSync(path) === realpathSync(realCli(id)))
      await store.tables.appState.put(`sandbox-proof:${id}`, await fingerprintOf(path, dependencies[name]));
  }
}
