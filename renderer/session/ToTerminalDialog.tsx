import { type ReactNode, useCallback } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { fireAndForget, invoke, invokeFromForm } from '../state/api.ts';
import { useAgentName } from '../state/app.ts';
import { showNotice } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog } from '../ui/FormDialog.tsx';

export function ToTerminalDialog({ session: { id, agentId, state } }: { session: Session }): ReactNode {
  const [command, , problem] = useLoaded(useCallback(() => invoke('resumeCommand', id), [id]));
  async function handOver(): Promise<Problem | void> {
    const failure = await invokeFromForm('handToTerminal', id);
    if (failure) return failure;
    fireAndForget('copyText', command ?? '');
    showNotice('Copied. Paste it into a terminal.');
  }
  return (
    <FormDialog
      title="Continue in terminal"
      submitLabel={isLive(state) ? 'Stop and copy' : 'Copy'}
      disabled={!command}
      problem={problem}
      submit={handOver}
    >
      <p className="muted">
        There, {useAgentName(agentId)} runs with its own approvals, outside the gate and the sandbox. You can resume
        this session here afterwards.
      </p>
      {command && (
        <div className="panel">
          <div className="panel-code">{command}</div>
        </div>
      )}
    </FormDialog>
  );
}
