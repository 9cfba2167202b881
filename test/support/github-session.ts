import { onTestFinished } from 'vitest';
import { createActions } from '../../main/actions/actions.ts';
import { startCore, testMachine } from './core.ts';
import { commitAll } from './git.ts';
import { startGitHub } from './github.ts';
import { scriptedAgent } from './scripted-agent.ts';

/** A session of the scripted agent in a worktree on the branch `fix`, whose repository is on the stand-in GitHub. */
export async function gitHubSession(options = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted' });
  const repo = machine.repo('shop', { 'a.txt': 'one\n', 'b.txt': 'one\n' });
  const github = await startGitHub(machine, repo);
  onTestFinished(github.close);
  const agent = scriptedAgent();
  const open = () => startCore(machine, { adapters: () => [agent.adapter], ...options });
  const core = await open();
  const { path: folder } = (await core.worktrees.create(repo, 'main', 'fix')).worktree;
  const session = await core.launch(repo, { worktree: folder });
  await session.reaches('idle');
  return {
    ...{ machine, repo, github, agent, open, core, folder, session, id: session.id },
    actions: createActions(core, {}),
    git: (...args: string[]) => machine.git(folder, ...args).trimEnd(),
    commit: (files: Record<string, string>) => commitAll(machine, folder, files),
  };
}
