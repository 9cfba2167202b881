import { type ReactNode, useState } from 'react';
import { isLive, type Session } from '../../shared/session.ts';
import { CONTINUATION_CHARS } from '../../shared/sharing.ts';
import { launch } from '../launch/launch.ts';
import { useApp } from '../state/app.ts';
import { FormDialog, LabelledField } from '../ui/FormDialog.tsx';
import { Select } from '../ui/Select.tsx';
import { titleOf } from './labels.ts';

export function ContinueDialog({ session }: { session: Session }): ReactNode {
  const agents = useApp((app) => app.agents).filter(
    ({ id, state, capabilities }) => id === session.agentId || (state === 'ready' && !capabilities.scripted),
  );
  const another = session.limit && agents.find(({ id }) => id !== session.agentId);
  const [agentId, setAgentId] = useState(another?.id ?? session.agentId);
  const [brief, setBrief] = useState(
    `You are taking over from another session, about: ${titleOf(session)}\n\nCheck the state of the repository, then finish what is left.`,
  );
  const start = (): void =>
    launch({ repoPath: session.repoPath, agentId, mode: session.mode, prompt: brief, continues: session.id });
  return (
    <FormDialog title="Continue with…" submitLabel="Continue" disabled={!brief.trim()} submit={start}>
      <p className="muted">
        A new session in the same folder gets this brief and the newest {CONTINUATION_CHARS.toLocaleString('en-US')}{' '}
        characters of this one.
        {isLive(session.state) && ' This one is stopped once the new one has started.'}
      </p>
      <LabelledField label="Agent">
        <Select
          label="Agent"
          value={agentId}
          options={agents.map(({ id, name }) => [id, name])}
          onChange={setAgentId}
        />
      </LabelledField>
      <LabelledField label="Brief">
        <textarea className="field text" value={brief} onChange={({ target }) => setBrief(target.value)} />
      </LabelledField>
    </FormDialog>
  );
}
