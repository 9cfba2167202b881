// A snapshot cannot say who changed a file. The times and paths of a turn's calls can say who did not.
import { relative } from 'node:path';
import { mapInBatches } from '../../common/batches.ts';
import { realTarget, withForwardSlashes } from '../../common/paths.ts';
import { Disk, type RawPath, rawPath } from './raw-path.ts';

/** File times are coarse, and word of a call can come a little late. */
const SLACK_MS = 200;

/** When one call was able to change files, by the computer's own clock. Without `paths`, it could change any. */
export interface WorkSpan {
  from: number;
  to?: number;
  paths?: string[];
}

export interface TurnWork {
  spans(): WorkSpan[];
  /** For a new turn. What still runs in the background stays. */
  forgetEnded(): void;
}

async function writtenBy(spans: WorkSpan[], top: string): Promise<Set<RawPath>> {
  const named = spans.flatMap(({ paths = [] }) => paths);
  const paths = [...named, ...(await mapInBatches(named, (path) => realTarget(path)))];
  return new Set(paths.map((path) => rawPath(withForwardSlashes(relative(top, path)))));
}

/** Those of the paths that changed during a turn which the turn's own calls do not account for. */
export async function changedByOthers(
  top: string,
  changed: RawPath[],
  work: { own: WorkSpan[]; ofOtherSessions: WorkSpan[] },
): Promise<RawPath[]> {
  const [own, theirs] = await Promise.all([writtenBy(work.own, top), writtenBy(work.ofOtherSessions, top)]);
  const commands = work.own.filter(({ paths }) => !paths);
  const disk = new Disk(top);
  const byOthers = await mapInBatches(changed, async (path) => {
    if (own.has(path)) return false;
    if (theirs.has(path) || commands.length === 0) return true;
    const time = (await disk.stat(path))?.ctimeMs;
    return (
      time !== undefined && !commands.some(({ from, to = time }) => time > from - SLACK_MS && time < to + SLACK_MS)
    );
  });
  return changed.filter((_, index) => byOthers[index]);
}
