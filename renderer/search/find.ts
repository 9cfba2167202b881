import { useMemo } from 'react';
import { create } from 'zustand';
import { patternOf } from '../../shared/search.ts';
import { navigate } from '../state/app.ts';

interface FindState {
  /** The session whose find bar is open. */
  sessionId?: string;
  term: string;
  /** The item to show. Each jump is a new object, so that the same item can be jumped to again. */
  target?: { seq: number };
  /** Counts up each time that the field should take the focus. */
  focusRequests: number;
}

export const useFind = create<FindState>(() => ({ term: '', focusRequests: 0 }));

export const openFindBar = (sessionId: string): void =>
  useFind.setState(({ focusRequests }) => ({ sessionId, focusRequests: focusRequests + 1 }));

export const closeFindBar = (): void => useFind.setState({ sessionId: undefined, term: '', target: undefined });

export function jumpToMatch(sessionId: string, seq: number, term: string): void {
  useFind.setState({ term, target: { seq } });
  openFindBar(sessionId);
  navigate({ kind: 'session', id: sessionId });
}

/** Tests a line for the term that is being looked for, if there is one. */
export function useFindMatcher(): ((text: string) => boolean) | undefined {
  const term = useFind((finding) => finding.term);
  return useMemo(() => {
    const pattern = patternOf(term);
    return term ? (text) => pattern.test(text) : undefined;
  }, [term]);
}
