import { type ReactNode, useCallback, useState } from 'react';
import { plural } from '../../shared/text.ts';
import { CodePanel } from '../action/ActionView.tsx';
import { invokeWithToast } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { formatWhen } from '../ui/format.ts';

type Settle = (seq: number | 'all', how: 'retry' | 'discard') => void;

function BulkActions({ count, listed, settle }: { count: number; listed: number; settle: Settle }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const summary = `${plural(count, 'record')} refused${listed < count ? `. The first ${listed} are listed.` : ''}`;
  // The button that had the focus becomes the one that cancels, so that a double press discards nothing.
  return (
    <div className="card-row">
      <span className="grow" aria-live="polite">
        {confirming ? 'They will never be delivered. Your own history keeps them.' : summary}
      </span>
      {confirming ? (
        <Button
          variant="danger"
          onClick={() => {
            setConfirming(false);
            settle('all', 'discard');
          }}
        >
          Discard {plural(count, 'record')}
        </Button>
      ) : (
        <Button onClick={() => settle('all', 'retry')}>Retry all</Button>
      )}
      <Button variant={confirming ? undefined : 'danger'} onClick={() => setConfirming(!confirming)}>
        {confirming ? 'Keep them' : 'Discard all'}
      </Button>
    </div>
  );
}

/** Records that the relay or the hub has rejected permanently. Later records are still delivered. */
export function RefusedRecords({ count }: { count: number }): ReactNode {
  const [records, reload] = useLoaded(
    useCallback(() => (count > 0 ? invokeWithToast('poisonedRecords') : undefined), [count]),
  );
  if (count === 0 || !records?.length) return null;
  const settle: Settle = (seq, how) => void invokeWithToast('settlePoisoned', { seq, how }).then(reload);
  return (
    <section aria-label="Refused records">
      <h2>Refused records</h2>
      <div className="card">
        {count > 1 && <BulkActions count={count} listed={records.length} settle={settle} />}
        <div className="refused-records">
          {records.map(({ seq, kind, occurredAt, poison, payload }) => (
            <div key={seq} className="card-row refused-record">
              <details className="grow">
                <summary>
                  {kind} of {formatWhen(occurredAt)}: <span className="error-text">{poison}</span>
                </summary>
                <CodePanel code={JSON.stringify(payload, null, 2)} language="json" />
              </details>
              <Button onClick={() => settle(seq, 'retry')}>Retry</Button>
              <Button variant="danger" onClick={() => settle(seq, 'discard')}>
                Discard
              </Button>
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
