import type { ReactNode } from 'react';
import { effortsOf } from '../../shared/agent.ts';
import type { Mode } from '../../shared/session.ts';
import { obstacleToSandbox } from '../sandbox/containment.ts';
import { effortName, modeChoices, PLAN_HELP } from '../session/labels.ts';
import { useAgent, useApp } from '../state/app.ts';
import { LabelledField } from '../ui/FormDialog.tsx';
import { Select } from '../ui/Select.tsx';
import { useTaskDraft } from './draft.ts';

interface AgentChoices {
  agentId: string;
  model?: string;
  effort?: string;
  planning?: boolean;
  mode: Mode;
  sandbox: boolean;
}

function useEfforts(agentId: string, model: string | undefined): string[] {
  const usualModel = useApp((app) => app.settings.values.agents[agentId]?.model?.trim());
  return effortsOf(useAgent(agentId), model ?? usualModel);
}

/** What the form shows, which is also what is launched. */
export function useAgentChoices(): AgentChoices {
  const { defaultAgent, defaultMode, allowUnattended, sandbox: usual } = useApp((app) => app.settings.values);
  const { agentId = defaultAgent, model, mode: wanted = defaultMode, sandbox = usual.enabled } = useTaskDraft();
  const reviewer = useAgent(agentId)?.capabilities.ownReviewer;
  const mode = (wanted === 'unattended' && !allowUnattended) || (wanted === 'reviewer' && !reviewer) ? 'ask' : wanted;
  const { effort: asked, planning } = useTaskDraft();
  const effort = useEfforts(agentId, model).find((level) => level === asked);
  return { agentId, model, effort, planning, mode, sandbox: sandbox && mode !== 'reviewer' };
}

export function AgentFields(): ReactNode {
  const { agentId, model, effort = '', planning = false, mode, sandbox } = useAgentChoices();
  const efforts = useEfforts(agentId, model);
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
            value={model ?? ''}
            options={[
              ['', usualModel || 'Default'],
              ...(agent?.models ?? []).map(({ id, name }) => [id, name] as const),
            ]}
            onChange={(id) => useTaskDraft.setState({ model: id || undefined })}
          />
        </LabelledField>
        {efforts.length > 0 && (
          <LabelledField label="Effort">
            <Select
              label="Effort"
              value={effort}
              options={[['', 'Default'], ...efforts.map((level) => [level, effortName(level)] as const)]}
              onChange={(level) => useTaskDraft.setState({ effort: level || undefined })}
            />
          </LabelledField>
        )}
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
        <label title={PLAN_HELP}>
          <span>Plan first</span>
          <input
            type="checkbox"
            role="switch"
            className="switch"
            checked={planning}
            onChange={({ target }) => useTaskDraft.setState({ planning: target.checked })}
          />
        </label>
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
