import type { ReactNode } from 'react';
import { type Destination, OUTBOX_BOUND } from '../../shared/sharing.ts';
import { plural } from '../../shared/text.ts';
import { SettingRow, TextSetting } from '../settings/controls.tsx';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';

const STATES = {
  off: { tone: 'neutral', children: 'Off' },
  working: { tone: 'good', children: 'On' },
  paused: { tone: 'warning', children: 'Paused' },
} as const;
const OUTBOX_FULL = {
  message: `The outbox is at its bound of ${plural(OUTBOX_BOUND.records, 'record')} or ${OUTBOX_BOUND.bytes / 2 ** 20} MiB.`,
  hint: 'Nothing is lost: newer records are made up from history once there is room.',
};

interface Props {
  name: Destination;
  title: string;
  /** What leaves this computer. */
  sends: string;
  example: string;
  secretLabel: string;
  children: ReactNode;
}

export function DestinationCard({ name, title, sends, example, secretLabel, children }: Props): ReactNode {
  const url = useApp((app) => app.settings.values[name].url) ?? '';
  const { keyStore, [name]: status } = useApp((app) => app.sharing);
  function saveToken(field: HTMLInputElement): void {
    if (field.value) fireAndForget('setToken', { destination: name, token: field.value });
    field.value = '';
  }
  return (
    <section aria-label={title}>
      <div className="section-heading">
        <h2 className="grow">{title}</h2>
        <Badge {...STATES[status.state]} />
      </div>
      <div className="card">
        <p className="card-row muted">{sends}</p>
        <TextSetting
          label="Address"
          help="Empty it to switch this off."
          setting={[name, 'url']}
          value={url}
          placeholder={example}
        />
        <SettingRow
          label={secretLabel}
          help={
            keyStore === false
              ? 'This system has no key store, so it is kept in a file that only you can read.'
              : "Kept by the system's key store, where there is one."
          }
        >
          {(id) => (
            <>
              {status.hasToken && <Button onClick={() => fireAndForget('removeToken', name)}>Remove</Button>}
              <input
                id={id}
                className="field"
                type="password"
                placeholder={status.hasToken ? 'Saved' : ''}
                onBlur={({ target }) => saveToken(target)}
                onKeyDown={({ key, currentTarget }) => {
                  if (key === 'Enter') saveToken(currentTarget);
                }}
              />
            </>
          )}
        </SettingRow>
        {children}
        {(status.state !== 'off' || status.waiting > 0) && (
          <div className="card-row">
            <span className="grow" role="status">
              {status.waiting > 0 ? `${plural(status.waiting, 'record')} waiting` : 'Nothing is waiting.'}
            </span>
            {status.waiting > 0 && status.state !== 'off' && (
              <Button onClick={() => fireAndForget('deliverNow')}>Try now</Button>
            )}
            {status.waiting > 0 && status.state === 'off' && (
              <Button variant="danger" onClick={() => fireAndForget('abandonBacklog', name)}>
                Discard them
              </Button>
            )}
          </div>
        )}
        {status.problem && <Note level="warning" problem={status.problem} />}
        {status.behind && <Note level="warning" problem={OUTBOX_FULL} />}
      </div>
    </section>
  );
}
