import { useMemo } from 'react';
import { create } from 'zustand';
import { patternOf } from '../../shared/search.ts';
import { go } from '../state/app.ts';

interface Finding {
  /** The session whose find bar is open. */
  sessionId?: string;
  term: string;
  /** The item to show. Each jump is a new object, so that the same item can be jumped to again. */
  target?: { seq: number };
  /** Rises each time that the field should take the focus. */
  asked: number;
}

export const useFinding = create<Finding>(() => ({ term: '', asked: 0 }));

export const startFinding = (sessionId: string): void =>
  useFinding.setState(({ asked }) => ({ sessionId, asked: asked + 1 }));

export const stopFinding = (): void => useFinding.setState({ sessionId: undefined, term: '', target: undefined });

export function jumpTo(sessionId: string, seq: number, term: string): void {
  useFinding.setState({ term, target: { seq } });
  startFinding(sessionId);
  go({ kind: 'session', id: sessionId });
}

/** Tests a line for the term that is being looked for, if there is one. */
export function useSought(): ((text: string) => boolean) | undefined {
  const term = useFinding((finding) => finding.term);
  return useMemo(() => {
    const pattern = patternOf(term);
    return term ? (text) => pattern.test(text) : undefined;
  }, [term]);
}
