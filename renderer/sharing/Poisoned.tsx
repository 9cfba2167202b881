import { type ReactNode, useCallback } from 'react';
import { CodePanel } from '../action/ActionView.tsx';
import { call } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { formatWhen } from '../ui/format.ts';

/** Records that a receiver refused for good. They hold up nothing else. */
export function Poisoned({ count }: { count: number }): ReactNode {
  const [records, reload] = useLoaded(useCallback(() => (count > 0 ? call('poisonedRecords') : undefined), [count]));
  if (!records?.length) return null;
  return (
    <section aria-label="Refused records">
      <h2>Refused records</h2>
      <div className="card">
        {records.map(({ seq, kind, occurredAt, poison, payload }) => (
          <div key={seq} className="card-row poisoned">
            <details className="grow">
              <summary>
                {kind} of {formatWhen(occurredAt)}: <span className="fault">{poison}</span>
              </summary>
              <CodePanel code={JSON.stringify(payload, null, 2)} language="json" />
            </details>
            <Button onClick={() => void call('settlePoisoned', { seq, how: 'retry' }).then(reload)}>Retry</Button>
            <Button look="danger" onClick={() => void call('settlePoisoned', { seq, how: 'discard' }).then(reload)}>
              Discard
            </Button>
          </div>
        ))}
      </div>
    </section>
  );
}
