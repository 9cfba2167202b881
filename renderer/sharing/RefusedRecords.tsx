import { type ReactNode, useCallback } from 'react';
import { CodePanel } from '../action/ActionView.tsx';
import { invokeWithToast } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { formatWhen } from '../ui/format.ts';

/** Records that the relay or the hub has rejected permanently. Later records are still delivered. */
export function RefusedRecords({ count }: { count: number }): ReactNode {
  const [records, reload] = useLoaded(
    useCallback(() => (count > 0 ? invokeWithToast('poisonedRecords') : undefined), [count]),
  );
  if (!records?.length) return null;
  return (
    <section aria-label="Refused records">
      <h2>Refused records</h2>
      <div className="card">
        {records.map(({ seq, kind, occurredAt, poison, payload }) => (
          <div key={seq} className="card-row refused-record">
            <details className="grow">
              <summary>
                {kind} of {formatWhen(occurredAt)}: <span className="error-text">{poison}</span>
              </summary>
              <CodePanel code={JSON.stringify(payload, null, 2)} language="json" />
            </details>
            <Button onClick={() => void invokeWithToast('settlePoisoned', { seq, how: 'retry' }).then(reload)}>
              Retry
            </Button>
            <Button
              variant="danger"
              onClick={() => void invokeWithToast('settlePoisoned', { seq, how: 'discard' }).then(reload)}
            >
              Discard
            </Button>
          </div>
        ))}
      </div>
    </section>
  );
}
