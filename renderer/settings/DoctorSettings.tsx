import { CircleAlert, CircleCheck, CircleDashed, Copy, Stethoscope, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { type Finding, reportOf } from '../../shared/doctor.ts';
import type { Result } from '../../shared/problem.ts';
import { fireAndForget, invoke } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { showNotice } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Hint, Note } from '../ui/Note.tsx';
import { Evidence } from './Evidence.tsx';

const STATES = {
  ok: { tone: 'good', icon: CircleCheck, children: 'OK' },
  absent: { tone: 'neutral', icon: CircleDashed, children: 'Absent' },
  warning: { tone: 'warning', icon: TriangleAlert, children: 'Warning' },
  failed: { tone: 'danger', icon: CircleAlert, children: 'Failed' },
} as const;

function FindingRow({ finding: { name, state, message, hint, detail } }: { finding: Finding }): ReactNode {
  return (
    <li className="card-row finding">
      <strong>{name}</strong>
      <div className="grow">
        {message}
        {hint && (
          <small>
            <Hint text={hint} />
          </small>
        )}
        {detail && <Evidence label="Details" text={detail} />}
      </div>
      <Badge {...STATES[state]} />
    </li>
  );
}

const examine = (): Promise<Result<Finding[]>> => invoke('examineComputer', { afresh: false });

function copy(findings: Finding[]): void {
  fireAndForget('copyText', reportOf(findings));
  showNotice('Copied. It names your folders, and holds no key or password.');
}

/** The list of `gatehouse doctor`. */
export function DoctorSettings(): ReactNode {
  const agents = useApp((app) => app.agents);
  const sandbox = useApp((app) => app.sandbox);
  const settings = useApp((app) => app.settings);
  const [findings, reload, problem] = useLoaded(examine);
  // What the rest of the page changes shows here too.
  useEffect(reload, [reload, agents, sandbox, settings]);
  return (
    <section aria-label="Doctor">
      <div className="section-heading">
        <h2 className="grow">Doctor</h2>
        <Button variant="quiet" icon={Copy} disabled={!findings} onClick={() => findings && copy(findings)}>
          Copy the report
        </Button>
        <AsyncButton
          variant="quiet"
          icon={Stethoscope}
          action={() => invoke('examineComputer', { afresh: true }).then(reload)}
        >
          Run again
        </AsyncButton>
      </div>
      {problem && <Note level="error" problem={problem} />}
      {!problem && (
        <ul className="card findings">
          {findings?.map((finding, index) => <FindingRow key={index} finding={finding} />) ?? (
            <li className="card-row muted">Looking at this computer…</li>
          )}
        </ul>
      )}
    </section>
  );
}
