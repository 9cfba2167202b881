import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Core } from '../core.ts';

/** Resumes every session that was running when the app last ended. Returns what stood in the way of any. */
export async function resumeAll({ supervisor, launcher }: Pick<Core, 'supervisor' | 'launcher'>): Promise<Problem[]> {
  const cutOff = supervisor.all().filter((session) => session.cutOff);
  const alongside = cutOff.map(({ id }) => id);
  const problems: Problem[] = [];
  for (const { id: sessionId, title = 'A session', cutOff: how } of cutOff) {
    try {
      const { kind } = await launcher.launch({ target: { kind: 'resume', sessionId }, alongside });
      if (kind !== 'started')
        problems.push({
          message: `${title} needs an answer before it can resume.`,
          hint: 'Open it and choose Resume.',
        });
      else if (how === 'mid-turn') supervisor.carryOn(sessionId);
    } catch (error) {
      problems.push(problemOf(error));
    }
  }
  return problems;
}

/** Declines the offer to resume those sessions. */
export async function leaveStopped({ supervisor }: Pick<Core, 'supervisor'>): Promise<void> {
  for (const { id, cutOff } of supervisor.all()) if (cutOff) await supervisor.change(id, { cutOff: undefined });
}
