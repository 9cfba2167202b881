import './past-effect.css';
import { type ReactNode, useCallback, useState } from 'react';
import { type ChangedCall, PREVIEW_DAYS, type RulePreview } from '../../shared/rule-advice.ts';
import type { RuleRef } from '../../shared/rules.ts';
import { plural } from '../../shared/text.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { capitalised } from '../ui/format.ts';

const TYPING_PAUSE_MS = 300;
const MOST_LISTED = 50;

const total = (calls: ChangedCall[]): number => calls.reduce((sum, { count }) => sum + count, 0);

function effectInWords({ examined, changed }: RulePreview): string {
  const period = `the last ${PREVIEW_DAYS} days`;
  if (examined === 0) return `There are no calls from ${period} to try it on.`;
  if (changed.length === 0) return `It changes none of ${plural(examined, 'call')} from ${period}.`;
  const overturned = changed.filter(({ wasDenied, after }) => wasDenied && after === 'allowed').length;
  const warning = overturned > 0 ? `, and would allow ${overturned} that you denied` : '';
  return `It changes ${total(changed)} of ${plural(examined, 'call')} from ${period}${warning}.`;
}

/** The past calls that these rules would change. Nothing is saved. */
export function PastEffect({ rules, unfolded = false }: { rules: RuleRef[]; unfolded?: boolean }): ReactNode {
  const key = JSON.stringify(rules);
  const [open, setOpen] = useState(unfolded);
  const [preview, , problem] = useLoaded(
    useCallback(() => invoke('previewRules', JSON.parse(key) as RuleRef[]), [key]),
    TYPING_PAUSE_MS,
  );
  if (!preview?.changed.length)
    return (
      <small className="past-effect" aria-live="polite">
        {preview ? effectInWords(preview) : (problem?.message ?? 'Trying it on past calls…')}
      </small>
    );
  return (
    <details className="past-effect" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary aria-live="polite">{effectInWords(preview)}</summary>
      <ul aria-label="Past calls that would change" tabIndex={0}>
        {preview.changed.slice(0, MOST_LISTED).map(({ auditId, summary, count, before, after, wasDenied }) => (
          <li key={auditId}>
            <code className="grow truncate">
              <EscapedText text={summary} />
            </code>
            {wasDenied && <small className="error-text">You denied it</small>}
            {count > 1 && <small>{count} times</small>}
            <small>
              {capitalised(before)} → {after}
            </small>
          </li>
        ))}
        {preview.changed.length > MOST_LISTED && <li>And {preview.changed.length - MOST_LISTED} more</li>}
      </ul>
    </details>
  );
}
