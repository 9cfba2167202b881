import { create } from 'zustand';
import type { ReviewFile } from '../../../shared/changes.ts';
import { fireAndForget, invoke } from '../../state/api.ts';

/** For each path of the session on screen, the version that was marked as viewed. */
export const useViewed = create<{ sessionId?: string; marks: Record<string, string> }>(() => ({ marks: {} }));

const versionOf = ({ ids, mode }: ReviewFile): string => `${mode} ${ids[1]}`;

export const isViewed = (marks: Record<string, string>, file: ReviewFile): boolean =>
  marks[file.path] === versionOf(file);

export async function loadViewed(sessionId: string): Promise<void> {
  useViewed.setState({ sessionId, marks: {} });
  const result = await invoke('viewedFiles', sessionId);
  if (result.ok && useViewed.getState().sessionId === sessionId)
    useViewed.setState(({ marks }) => ({ marks: { ...result.value, ...marks } }));
}

export function toggleViewed(sessionId: string, file: ReviewFile): void {
  const before = useViewed.getState().marks;
  const others = Object.fromEntries(Object.entries(before).filter(([path]) => path !== file.path));
  const marks = isViewed(before, file) ? others : { ...others, [file.path]: versionOf(file) };
  useViewed.setState({ marks });
  fireAndForget('saveViewedFiles', { sessionId, viewed: marks });
}
