import { Ban, CircleAlert, CircleSlash, Clock, LoaderCircle, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Review } from '../../shared/review.ts';
import { plural } from '../../shared/text.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatCost } from '../ui/format.ts';

export const REVIEW_BADGES = {
  'in-progress': { tone: 'neutral', icon: LoaderCircle, children: 'In progress' },
  approved: { tone: 'good', icon: ShieldCheck, children: 'Approved' },
  denied: { tone: 'danger', icon: Ban, children: 'Denied' },
  aborted: { tone: 'neutral', icon: CircleSlash, children: 'Aborted' },
  'timed-out': { tone: 'warning', icon: Clock, children: 'Timed out' },
  failed: { tone: 'warning', icon: CircleAlert, children: 'Reviewer failed' },
} as const;

const VERDICTS: Record<Review['status'], string> = {
  'in-progress': 'is reviewing this',
  approved: 'would allow this',
  denied: 'would not allow this',
  aborted: 'was interrupted',
  'timed-out': 'did not answer in time',
  failed: 'could not review this',
};

function verdictInWords({ reviewer, status, risk }: Review): string {
  const who = reviewer === 'Guardian' ? 'The guardian' : reviewer;
  return `${who} ${VERDICTS[status]}${risk ? `, and rates its risk ${risk}` : ''}.`;
}

export function ReviewSummary({ review }: { review: Review }): ReactNode {
  const { status, score, rationale, costUsd, tokens } = review;
  const { icon: Icon, tone } = REVIEW_BADGES[status];
  const facts = [
    score !== undefined && `Risk score ${score} of 100, where higher is worse`,
    tokens && `Cost ${costUsd ? formatCost(costUsd) : plural(tokens, 'token')}`,
  ].filter(Boolean);
  return (
    <section className={`review ${tone}`} aria-label="The review">
      <Icon aria-hidden />
      <div>
        <p>
          <strong>{verdictInWords(review)}</strong> <EscapedText text={rationale ?? ''} />
        </p>
        {facts.length > 0 && <small>{facts.join(' · ')}</small>}
      </div>
    </section>
  );
}
