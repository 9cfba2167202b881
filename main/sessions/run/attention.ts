import { type Attention, isBusy, type Session } from '../../../shared/session.ts';
import type { TurnItem } from '../../../shared/transcript.ts';

/** What a session wants the person to see as it moves to `state`. `outcome` is that of its last turn, if unreported. */
export function attentionAfter(
  { session, denials }: { session: Session; denials: string[] },
  state: Session['state'],
  outcome: TurnItem['outcome'] | undefined,
  now: number,
): Attention | undefined {
  const { attention, limit } = session;
  const raise = (kind: Attention['kind']): Attention => ({ kind, since: now });
  if (state === session.state) return attention;
  if (state === 'failed' || state === 'stalled') return raise(state);
  if (state === 'idle' && outcome === 'completed')
    return denials.length > 0 ? { ...raise('denied'), denials } : raise('finished');
  if (state === 'idle' && outcome === 'failed') return raise(limit ? 'limit' : 'failed');
  // An entry that the person has not seen survives a restart or a stop. New work clears it.
  return isBusy(state) || attention?.kind === 'stalled' ? undefined : attention;
}
