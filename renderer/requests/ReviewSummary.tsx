import { Ban, CircleAlert, CircleSlash, Clock, LoaderCircle, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Review } from '../../shared/review.ts';
import { plural } from '../../shared/text.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatCost } from '../ui/format.ts';
import { RiskBadge } from './RiskBadge.tsx';

export const REVIEW_BADGES = {
  'in-progress': { tone: 'neutral', icon: LoaderCircle, children: 'In progress' },
  approved: { tone: 'good', icon: ShieldCheck, children: 'Approved' },
  denied: { tone: 'danger', icon: Ban, children: 'Denied' },
  aborted: { tone: 'neutral', icon: CircleSlash, children: 'Aborted' },
  'timed-out': { tone: 'warning', icon: Clock, children: 'Timed out' },
  failed: { tone: 'warning', icon: CircleAlert, children: 'Reviewer failed' },
} as const;

export function ReviewSummary({
  review: { reviewer, status, risk, score, rationale, costUsd, tokens },
}: {
  review: Review;
}): ReactNode {
  return (
    <section className="review" aria-label="The review">
      <div className="review-meta">
        <strong>{reviewer}</strong>
        <Badge {...REVIEW_BADGES[status]} />
        {risk && <RiskBadge level={risk} />}
        {score !== undefined && <small>Score {score} of 100</small>}
        {!!tokens && <small>Cost {costUsd ? formatCost(costUsd) : plural(tokens, 'token')}</small>}
      </div>
      {rationale && (
        <p>
          <EscapedText text={rationale} />
        </p>
      )}
    </section>
  );
}
