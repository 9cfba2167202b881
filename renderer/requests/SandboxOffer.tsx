import { Box } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { adoptSandbox } from '../sandbox/switching.ts';
import { Button } from '../ui/Button.tsx';

/** Offers the sandbox in an approval that it would have spared. */
export function SandboxOffer({ session, armed }: { session: Session; armed: boolean }): ReactNode {
  const pending = session.sandboxNext === true;
  return (
    <div className="sandbox-offer" role="group" aria-label="Sandbox">
      <Box aria-hidden />
      <div className="grow" aria-live="polite">
        {pending ? 'The sandbox starts once the agent is idle.' : 'In the sandbox, this would run without asking.'}
        <small>
          {pending
            ? 'Until then this call needs your answer, and would not be contained.'
            : 'For this session and new ones. The agent restarts and carries on. If it has other work, it restarts once idle, which ends background commands.'}
        </small>
      </div>
      {!pending && (
        <Button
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
