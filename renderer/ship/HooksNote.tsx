import { type ReactNode, useCallback } from 'react';
import type { Input } from '../../shared/contract.ts';
import type { Session } from '../../shared/session.ts';
import { isContained } from '../sandbox/containment.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Note } from '../ui/Note.tsx';

/** Names the git hooks that a step runs. Nothing if there are none. */
export function HooksNote({ session, step }: { session: Session; step: Input<'hooks'>['step'] }): ReactNode {
  const sessionId = session.id;
  const [hooks] = useLoaded(useCallback(() => invoke('hooks', { sessionId, step }), [sessionId, step]));
  if (!hooks?.length) return null;
  const contained = isContained(session);
  const names = `the ${new Intl.ListFormat('en-GB').format(hooks)} ${hooks.length > 1 ? 'hooks' : 'hook'}`;
  const problem = contained
    ? {
        message: `This runs ${names} outside the sandbox.`,
        hint: 'A hook has your rights, and can run code that the agent changed.',
      }
    : { message: `This runs ${names}, outside any sandbox.` };
  return <Note level={contained ? 'warning' : 'info'} problem={problem} />;
}
