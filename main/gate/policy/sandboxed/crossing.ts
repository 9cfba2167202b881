import type { Mode } from '../../../../shared/session.ts';
import type { Offer, Ruling, Rulings } from '../ruling.ts';

/** Step 6: a crossing that no rule covers. Where nobody can be asked, the reason names the rule that was missing. */
export function uncoveredCrossing(offer: Offer, mode: Mode, rulings: Rulings): Ruling {
  if (mode !== 'unattended') return rulings.toReview(offer);
  const { why, proposals } = offer;
  const remedy =
    proposals.length === 0
      ? 'No narrow rule can name it, so it needs a person.'
      : `The ${proposals.length === 1 ? 'rule' : 'rules'} ${proposals.join(', ')} would allow it.`;
  return rulings.decided('denied', 'unattended', `${why} The session is unattended. ${remedy}`);
}
