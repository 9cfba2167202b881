import { Box } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { adoptSandbox } from '../sandbox/switching.ts';
import { Button } from '../ui/Button.tsx';

const CONSEQUENCE =
  'For this session and new ones. The agent restarts and carries on. If it has other work, it restarts once idle, which ends background commands.';

/** Offers the sandbox in an approval that it would have spared. */
export function SandboxOffer({ session, armed }: { session: Session; armed: boolean }): ReactNode {
  const pending = session.sandboxNext === true;
  return (
    <div className="sandbox-offer" role="group" aria-label="Sandbox">
      <small aria-live="polite">
        {pending
          ? 'The sandbox starts once the agent is idle. This call would not be contained.'
          : 'In the sandbox, this would run without asking.'}
      </small>
      {!pending && (
        <Button
          variant="quiet"
          icon={Box}
          title={CONSEQUENCE}
          aria-disabled={!armed}
          onClick={() => {
            if (armed) void adoptSandbox(session.id);
          }}
        >
          Use the sandbox
        </Button>
      )}
    </div>
  );
}
