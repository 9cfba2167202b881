import { useEffect } from 'react';
import { currentSessions, type Session } from '../../shared/session.ts';
import type { Work } from '../../shared/ship.ts';
import { invoke } from '../state/api.ts';
import { useApp } from '../state/app.ts';

/** Long enough that a row which only scrolls past is not read. */
const SETTLE_MS = 150;

/** Nothing for a session whose folder has been used by a later one since. */
export function useWork({ id, work }: Session): Work | undefined {
  return useApp((app) => currentSessions(app.sessions.values()).has(id)) ? work : undefined;
}

/** Has a session's work read when it comes on screen, and whenever the person comes back from a terminal or another app. */
export function useFreshWork(sessionId: string, { wanted = true, opened = false }): void {
  useEffect(() => {
    if (!wanted) return;
    const refresh = (): void => void invoke('refreshWork', { sessionId, opened });
    const timer = setTimeout(refresh, SETTLE_MS);
    const onFocusOut = ({ target }: FocusEvent): void => {
      if (target instanceof Element && target.closest('.xterm')) refresh();
    };
    window.addEventListener('focus', refresh);
    window.addEventListener('focusout', onFocusOut);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', refresh);
      window.removeEventListener('focusout', onFocusOut);
    };
  }, [sessionId, wanted, opened]);
}
