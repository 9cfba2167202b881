import type { LaunchOutcome } from '../../shared/launch.ts';
import { DEMO_AGENT, DEMO_FILES, DEMO_PROMPT } from '../agents/demo/adapter.ts';
import { kindOfPath } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { createTemporaryRepo } from '../repos/temporary-repo.ts';

/** Starts the scripted agent in the demo's repository, or returns to the demo that is running. */
export async function launchDemo({
  git,
  repos,
  launcher,
}: Pick<Core, 'git' | 'repos' | 'launcher'>): Promise<LaunchOutcome> {
  const earlier = repos.all().findLast((repo) => repo.origin === 'demo')?.path;
  const usable =
    earlier && (await kindOfPath(earlier)) === 'folder' && (await git.topLevel(earlier).catch(() => undefined));
  if (earlier && !usable) repos.remove(earlier);
  const repoPath = usable ? earlier : repos.adopt(await createTemporaryRepo(git, 'gatehouse-demo', DEMO_FILES), 'demo');
  const outcome = await launcher.launch({
    target: { kind: 'new', repoPath, agentId: DEMO_AGENT, mode: 'ask', prompt: DEMO_PROMPT },
  });
  return outcome.kind === 'busy' && outcome.sessionIds[0]
    ? { kind: 'started', sessionId: outcome.sessionIds[0] }
    : outcome;
}
