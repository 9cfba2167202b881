import { isLive, type Session } from '../../../shared/session.ts';
import { isOpen } from '../../../shared/ship.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** How long until a session's pull request is read again. Nothing once it is out of use. `idleMs` is since its last use. */
export function pollDelay({ pull, state, archived }: Session, idleMs: number): number | undefined {
  if (!pull || !isOpen(pull) || archived || idleMs > (isLive(state) ? 24 * HOUR : HOUR)) return undefined;
  const lively = idleMs < (pull.checks.running > 0 ? HOUR : 5 * MINUTE);
  return lively && !pull.stale ? MINUTE / 2 : 3 * MINUTE;
}
