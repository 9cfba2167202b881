import type { LaunchOutcome } from '../../shared/launch.ts';
import { DEMO_AGENT, DEMO_FILES, DEMO_PROMPT, DEMO_REMOTE } from '../agents/demo/adapter.ts';
import { kindOfPath } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { createTemporaryRepo } from '../repos/temporary-repo.ts';

/** Starts the scripted agent in the demo's repository, or returns to the demo that is running. */
export async function launchDemo({
  git,
  repos,
  launcher,
  sandboxes,
}: Pick<Core, 'git' | 'repos' | 'launcher' | 'sandboxes'>): Promise<LaunchOutcome> {
  const earlier = repos.all().findLast((repo) => repo.origin === 'demo')?.path;
  const usable =
    earlier &&
    (await kindOfPath(earlier)) === 'folder' &&
    (await git.value(earlier, ['remote', 'get-url', DEMO_REMOTE]).catch(() => undefined));
  if (earlier && !usable) repos.remove(earlier);
  const repoPath = usable
    ? earlier
    : repos.adopt(await createTemporaryRepo(git, 'gatehouse-demo', DEMO_REMOTE, DEMO_FILES), 'demo');
  const sandbox = (await sandboxes.check()).state === 'ready';
  const outcome = await launcher.launch({
    target: { kind: 'new', repoPath, agentId: DEMO_AGENT, mode: 'guarded', sandbox, prompt: DEMO_PROMPT },
  });
  return outcome.kind === 'busy' && outcome.sessionIds[0]
    ? { kind: 'started', sessionId: outcome.sessionIds[0] }
    : outcome;
}
