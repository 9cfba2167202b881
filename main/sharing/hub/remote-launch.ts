import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { problemOf } from '../../../shared/problem.ts';
import { realTarget } from '../../common/paths.ts';
import { LaunchRefused } from '../../sessions/launch/launcher.ts';
import { type HubContext, VIA_HUB } from './context.ts';

export const startFrame = z.object({
  run_id: z.string().min(1).max(200),
  repo_path: z.string().max(4096),
  branch: z.string().nullish(),
  initial_prompt: z.string().max(1_000_000).nullish(),
  dangerously_skip_permissions: z.boolean().nullish(),
  model: z.string().max(200).nullish(),
  orchestrator: z.unknown().optional(),
});

/** Any reason that the hub does not know would mark the whole supervisor as stopped. */
const OTHER = 'legacy_agent_spawn_disabled';
const REASONS: Record<string, string> = {
  location: 'sandbox_escape',
  git: 'not_git_repo',
  capacity: 'concurrency_cap',
};

/** Starts what the hub asks for, through the same checks as any launch. It never pulls or checks out. */
export async function remoteLaunch(
  { launcher, settings, repos, git }: HubContext,
  frame: z.infer<typeof startFrame>,
): Promise<{ sessionId: string } | { reason: string; message: string }> {
  if (frame.orchestrator) return { reason: OTHER, message: "Gatehouse does not run the hub's orchestrator." };
  try {
    const repoPath = isAbsolute(frame.repo_path) ? await realTarget(frame.repo_path) : undefined;
    if (!repoPath) return { reason: 'sandbox_escape', message: 'The path is not absolute.' };
    const status =
      frame.branch && (await repos.covers(repoPath)) ? await git.status(repoPath).catch(() => undefined) : undefined;
    if (status?.kind === 'git' && status.branch !== frame.branch)
      return {
        reason: OTHER,
        message: `The repository is on ${status.branch}, and the hub may not check out another branch.`,
      };
    const mode = frame.dangerously_skip_permissions ? 'unattended' : settings.values.defaultMode;
    const target = {
      kind: 'new' as const,
      repoPath,
      mode,
      model: frame.model ?? undefined,
      prompt: frame.initial_prompt ?? undefined,
    };
    const outcome = await launcher.launch({ target }, { via: VIA_HUB, runId: frame.run_id });
    if (outcome.kind === 'started') return outcome;
    return outcome.kind === 'busy'
      ? { reason: 'duplicate_run', message: 'A session already runs in this folder.' }
      : {
          reason: OTHER,
          message:
            'The repository carries hooks, MCP servers or git filters. Launch it once on the computer, to trust them.',
        };
  } catch (error) {
    return {
      reason: (error instanceof LaunchRefused && REASONS[error.check]) || OTHER,
      message: problemOf(error).message,
    };
  }
}
