import { onTestFinished } from 'vitest';
import { startAnthropicModel } from './anthropic-model.ts';
import { startCore, testMachine } from './core.ts';
import { installClaude, writeFiles } from './machine.ts';

/** A repository, the real Claude Code and its scripted model. */
export async function claudeMachine({ files = {}, home = {}, settings = {} } = {}) {
  const machine = testMachine();
  const model = await startAnthropicModel();
  onTestFinished(() => model.close());
  installClaude(machine, model.url);
  writeFiles(machine.home, home);
  machine.settings(settings);
  return { machine, model, repo: machine.repo('app', files) };
}

export async function claudeSession(options = {}) {
  const world = await claudeMachine(options);
  const core = await startCore(world.machine);
  return { ...world, core, session: await core.launch(world.repo) };
}
