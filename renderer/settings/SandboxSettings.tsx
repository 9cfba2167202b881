import { CircleAlert, CircleCheck, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { CheckAgain } from '../sandbox/CheckAgain.tsx';
import { SANDBOX_PROMISE } from '../sandbox/labels.ts';
import { useApp } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { Note } from '../ui/Note.tsx';
import { SwitchSetting } from './controls.tsx';
import { ListSetting } from './ListSetting.tsx';
import { faultOfFolder, faultOfVariable, faultOfWritable } from './sandbox-entries.ts';

const STATES = {
  checking: { tone: 'neutral', icon: LoaderCircle, children: 'Checking' },
  ready: { tone: 'good', icon: CircleCheck, children: 'Works on this computer' },
  unavailable: { tone: 'warning', icon: CircleAlert, children: 'Unavailable' },
} as const;

export function SandboxSettings({ sandbox }: Pick<Settings, 'sandbox'>): ReactNode {
  const status = useApp((app) => app.sandbox);
  const home = useApp((app) => app.home);
  return (
    <section aria-label="Sandbox" className="sandbox-settings">
      <div className="section-heading">
        <h2 className="grow">Sandbox</h2>
        <Badge {...STATES[status.state]} />
      </div>
      <div className="card">
        {status.state === 'unavailable' && (
          <Note level="warning" problem={status.problem}>
            <CheckAgain />
          </Note>
        )}
        <SwitchSetting
          label="Start new sessions in the sandbox"
          help={`${SANDBOX_PROMISE} Each session has its own switch, beside its mode.`}
          setting={['sandbox', 'enabled']}
          value={sandbox.enabled}
          disabled={status.state === 'unavailable' && !sandbox.enabled}
        />
        <ListSetting
          label="Writable folders"
          help="Besides the working folder, for every session."
          placeholder="Such as ~/scratch"
          setting={['sandbox', 'writable']}
          value={sandbox.writable}
          faultOf={(entry) => faultOfWritable(entry, home)}
        />
        <ListSetting
          label="Hidden folders"
          help="Besides keys, credentials and personal folders."
          placeholder="Such as ~/private"
          setting={['sandbox', 'hidden']}
          value={sandbox.hidden}
          faultOf={faultOfFolder}
        />
        <ListSetting
          label="Passed variables"
          help="Secret variables that commands get all the same."
          placeholder="Such as NPM_TOKEN"
          setting={['sandbox', 'env']}
          value={sandbox.env}
          faultOf={faultOfVariable}
        />
      </div>
    </section>
  );
}
