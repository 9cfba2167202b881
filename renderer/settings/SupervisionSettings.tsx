import { type ReactNode, useState } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { invokeWithToast } from '../state/api.ts';
import { Button } from '../ui/Button.tsx';
import { SwitchSetting, TextSetting } from './controls.tsx';

export function SupervisionSettings({ values }: { values: Settings }): ReactNode {
  const [saved, setSaved] = useState<string>();
  return (
    <section>
      <h2>Supervision</h2>
      <div className="card">
        <TextSetting
          label="Seconds of silence that count as a stall"
          setting={['stallSeconds']}
          value={values.stallSeconds}
        />
        <SwitchSetting
          label="Keep this computer awake while an agent works"
          setting={['keepAwake']}
          value={values.keepAwake}
        />
        <SwitchSetting
          label="Continue when a usage limit resets"
          setting={['continueAfterLimit']}
          value={values.continueAfterLimit}
        />
        <SwitchSetting
          label="Debug log"
          help="Records all that the agents say, without keys and tokens."
          setting={['debugLog']}
          value={values.debugLog}
        />
        <div className="card-row">
          <small className="grow" aria-live="polite">
            {saved ? `Saved to ${saved}` : 'Versions, settings and the log in one file, for a bug report.'}
          </small>
          <Button
            onClick={() =>
              void invokeWithToast('exportDiagnostics').then((result) => {
                if (result.ok) setSaved(result.value);
              })
            }
          >
            Export diagnostics
          </Button>
        </div>
      </div>
    </section>
  );
}
