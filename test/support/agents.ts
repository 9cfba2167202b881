import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLIS } from './clis.ts';
import { startCore, testMachine } from './core.ts';
import { writeFiles } from './machine.ts';
import { startModel } from './model.ts';

/** A repository, a real CLI and its scripted model. `home` can be a function of the model's address. */
export async function agentMachine(cli, { files = {}, home = {}, settings = {}, env = {}, also = cli } = {}) {
  const machine = testMachine();
  const model = await startModel();
  onTestFinished(() => model.close());
  for (const each of new Set([cli, also])) each.install(machine, model.url);
  Object.assign(machine.env, env);
  writeFiles(machine.home, typeof home === 'function' ? home(model.url) : home);
  machine.settings({ defaultAgent: cli.id, ...cli.settings, ...settings });
  const repo = machine.repo('app', files);
  return { machine, model, repo, exists: (name: string) => existsSync(join(repo, name)) };
}

export async function agentSession(cli, options = {}) {
  const world = await agentMachine(cli, options);
  const core = await startCore(world.machine);
  return { ...world, core, session: await core.launch(world.repo, { mode: options.mode }) };
}

export const claudeMachine = (options = {}) => agentMachine(CLIS.claude, options);
export const claudeSession = (options = {}) => agentSession(CLIS.claude, options);
