import './sandbox.css';
import { LoaderCircle } from 'lucide-react';
import { type ReactNode, startTransition, useId, useOptimistic } from 'react';
import { invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { Hint } from '../ui/Note.tsx';
import { CheckAgain } from './CheckAgain.tsx';
import { SANDBOX_PROMISE } from './labels.ts';

/** A row that offers the sandbox before the first session, or says why this computer cannot have it. */
export function SandboxChoice(): ReactNode {
  const id = useId();
  const status = useApp((app) => app.sandbox);
  const [enabled, showEnabled] = useOptimistic(useApp((app) => app.settings.values.sandbox.enabled));
  const pending = useApp((app) => app.sandboxOffer === 'pending');
  const choose = (value: boolean): void =>
    startTransition(async () => {
      showEnabled(value);
      await invokeWithToast('changeSetting', { key: ['sandbox', 'enabled'], value });
    });
  if (status.state === 'unavailable')
    return (
      <div className="card-row" role="group" aria-label="Sandbox">
        <div className="grow">
          <strong>No sandbox on this computer</strong>
          <small>
            {status.problem.message} <Hint text={status.problem.hint ?? ''} />
          </small>
        </div>
        <CheckAgain />
      </div>
    );
  return (
    <div className="card-row sandbox-choice" role="group" aria-label="Sandbox">
      <div className="grow">
        <label htmlFor={id}>Run agents in the sandbox</label>
        <small>{SANDBOX_PROMISE}</small>
      </div>
      {status.state === 'checking' || pending ? (
        <Badge icon={LoaderCircle}>Checking</Badge>
      ) : (
        <input id={id} type="checkbox" checked={enabled} onChange={({ target }) => choose(target.checked)} />
      )}
    </div>
  );
}
