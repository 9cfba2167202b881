// An agent's own reviewer has decided already. The gate records that, and puts a denial to the person.
import type { Risk, ToolCall } from '../../shared/action.ts';
import type { AuditEntry } from '../../shared/audit.ts';
import type { Review } from '../../shared/review.ts';
import { type DecisionRecorder, type Outcome, OVERRIDDEN } from './decision-recorder.ts';
import type { GatedSession } from './gated-session.ts';

const NEVER = new AbortController().signal;
const UPHELD: Outcome = { outcome: 'denied', by: 'person', reason: 'You accepted the review.' };

interface Dependencies {
  timeline: GatedSession['timeline'];
  decisions: DecisionRecorder;
  decideCall: (entry: AuditEntry, call: ToolCall, outcome: Outcome) => unknown;
  riskOf: (call: ToolCall) => Promise<Risk>;
}

export class OwnReviewer {
  readonly #deps: Dependencies;
  readonly #finished = new Set<string>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Resolves true if the person overrides the review. */
  async reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean> {
    const { timeline, decisions, decideCall, riskOf } = this.#deps;
    if (this.#finished.has(reviewId)) return false;
    timeline.showReview(call, review);
    const { status, reviewer: who } = review;
    if (status === 'in-progress') return false;
    this.#finished.add(reviewId);
    const reason = review.rationale ?? (status === 'approved' ? undefined : `The review ended as ${status}.`);
    const outcome = status === 'approved' ? 'allowed' : 'denied';
    decideCall(decisions.callEntry(call, review.risk), call, { outcome, by: 'reviewer', who, reason });
    if (status === 'approved' || status === 'aborted') return false;

    const risk = await riskOf(call);
    const entry = decisions.callEntry(call, review.risk ?? risk.level);
    const why = 'It did not run, and the agent has gone on without it. Allowing it asks the agent to try once more.';
    const settlement = await decisions.wait(
      entry,
      { kind: 'approval', call, risk, why, grantable: false, review, afterTheFact: true },
      NEVER,
    );
    const final =
      'decision' in settlement ? settlement.decision : settlement.answer.kind === 'allow' ? OVERRIDDEN : UPHELD;
    return (await decisions.decide(entry, final, () => {})).allow;
  }
}
