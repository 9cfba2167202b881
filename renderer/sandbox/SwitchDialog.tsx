import type { ReactNode } from 'react';
import { isBusy, type Session } from '../../shared/session.ts';
import { invokeFromForm } from '../state/api.ts';
import { useAgentName } from '../state/app.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { CONTAINMENTS, SANDBOX_PROMISE } from './labels.ts';

const UNATTENDED = {
  message: 'This session is unattended.',
  hint: 'Without the sandbox it runs every command but hazards, and asks nobody.',
};

export function SwitchDialog({ session, on }: { session: Session; on: boolean }): ReactNode {
  const position = on ? 'on' : 'off';
  return (
    <FormDialog
      title={`Switch the sandbox ${position}?`}
      submitLabel={`Switch ${position}`}
      submit={() => invokeFromForm('changeSandbox', { sessionId: session.id, on })}
    >
      <p>{on ? SANDBOX_PROMISE : CONTAINMENTS.off.meaning}</p>
      <p className="muted">
        This restarts {useAgentName(session.agentId)}
        {isBusy(session.state) && ' once it is idle'}, and ends its background commands. The conversation is kept.
      </p>
      {!on && session.mode === 'unattended' && <Note level="warning" problem={UNATTENDED} />}
    </FormDialog>
  );
}
