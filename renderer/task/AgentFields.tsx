import type { ReactNode } from 'react';
import type { Mode } from '../../shared/session.ts';
import { obstacleToSandbox } from '../sandbox/containment.ts';
import { modeChoices } from '../session/labels.ts';
import { useAgent, useApp } from '../state/app.ts';
import { LabelledField } from '../ui/FormDialog.tsx';
import { Select } from '../ui/Select.tsx';
import { useTaskDraft } from './draft.ts';

interface AgentChoices {
  agentId: string;
  model?: string;
  mode: Mode;
  sandbox: boolean;
}

/** What the form shows, which is also what is launched. */
export function useAgentChoices(): AgentChoices {
  const { defaultAgent, defaultMode, allowUnattended, sandbox: usual } = useApp((app) => app.settings.values);
  const { agentId = defaultAgent, model, mode: wanted = defaultMode, sandbox = usual.enabled } = useTaskDraft();
  const reviewer = useAgent(agentId)?.capabilities.ownReviewer;
  const mode = (wanted === 'unattended' && !allowUnattended) || (wanted === 'reviewer' && !reviewer) ? 'ask' : wanted;
  return { agentId, model, mode, sandbox: sandbox && mode !== 'reviewer' };
}

export function AgentFields(): ReactNode {
  const { agentId, model = '', mode, sandbox } = useAgentChoices();
  const allowUnattended = useApp((app) => app.settings.values.allowUnattended);
  const usualModel = useApp((app) => app.settings.values.agents[agentId]?.model);
  const agents = useApp((app) => app.agents).filter(
    ({ id, state, capabilities }) => id === agentId || (state !== 'missing' && !capabilities.scripted),
  );
  const agent = useAgent(agentId);
  const obstacle = obstacleToSandbox(
    useApp((app) => app.sandbox),
    agent,
    mode,
  );
  const reviewer = agent?.capabilities.ownReviewer;
  const modes = modeChoices(allowUnattended).filter(({ disabled }) => !disabled);
  return (
    <div className="labelled">
      <div className="task-agent">
        <LabelledField label="Agent">
          <Select
            label="Agent"
            value={agentId}
            options={agents.map(({ id, name }) => [id, name])}
            onChange={(id) => useTaskDraft.setState({ agentId: id, model: undefined })}
          />
        </LabelledField>
        <LabelledField label="Model">
          <Select
            label="Model"
            value={model}
            options={[
              ['', usualModel || 'Default'],
              ...(agent?.models ?? []).map(({ id, name }) => [id, name] as const),
            ]}
            onChange={(id) => useTaskDraft.setState({ model: id || undefined })}
          />
        </LabelledField>
        <LabelledField label="Mode">
          <Select<Mode>
            label="Mode"
            value={mode}
            options={[
              ...modes.map(({ value, label }) => [value, label] as const),
              ...(reviewer ? [['reviewer', reviewer] as const] : []),
            ]}
            onChange={(value) => useTaskDraft.setState({ mode: value })}
          />
        </LabelledField>
        <label title={obstacle?.message ?? 'Contained commands run unasked'}>
          <span>Sandbox</span>
          <input
            type="checkbox"
            role="switch"
            className="switch"
            checked={sandbox}
            // Ticked, it stays usable, since an unattended launch is refused until it is unticked.
            disabled={obstacle !== undefined && !sandbox}
            onChange={({ target }) => useTaskDraft.setState({ sandbox: target.checked })}
          />
        </label>
      </div>
      {obstacle && sandbox && <small className="task-trouble">{obstacle.message}</small>}
    </div>
  );
}
