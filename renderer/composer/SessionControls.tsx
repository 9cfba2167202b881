import { ChevronDown, ShieldCheck, ShieldOff } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { effortsOf } from '../../shared/agent.ts';
import { reviewerWarning } from '../../shared/review.ts';
import type { Session } from '../../shared/session.ts';
import type { SandboxFields } from '../sandbox/containment.ts';
import { SandboxSwitch } from '../sandbox/SandboxSwitch.tsx';
import { modeChoices, modeName } from '../session/labels.ts';
import { fireAndForget } from '../state/api.ts';
import { useAgent, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Menu, MenuChoices, MenuGroup } from '../ui/Menu.tsx';
import { EffortMenu, PlanSwitch } from './TurnControls.tsx';

const NEARLY_FULL_PERCENT = 80;

function ContextMeter({ used, size }: { used: number; size: number }): ReactNode {
  const percent = Math.min(100, Math.round((100 * used) / size));
  const description = `${formatCount(used)} of ${formatCount(size)} tokens of context`;
  return (
    <small
      className={`context-meter ${percent >= NEARLY_FULL_PERCENT ? 'full' : ''}`}
      role="meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={description}
      title={description}
    >
      <svg viewBox="0 0 16 16" aria-hidden>
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      {percent}%
    </small>
  );
}

type Props = Pick<Session, 'agentId' | 'mode' | 'model' | 'activeModel' | 'effort' | 'planning'> &
  SandboxFields & {
    sessionId: string;
    used?: number;
    size?: number;
  };

/** The session's mode, sandbox, planning, model and use of context. */
export const SessionControls = memo(function SessionControls({
  sessionId,
  agentId,
  mode,
  model,
  activeModel,
  effort,
  planning = false,
  used = 0,
  size,
  ...containment
}: Props): ReactNode {
  const agent = useAgent(agentId);
  const modes = modeChoices(
    useApp((app) => app.settings.values.allowUnattended),
    containment.sandbox,
  );
  if (agent?.capabilities.ownReviewer)
    modes.push({
      value: 'reviewer',
      label: agent.capabilities.ownReviewer,
      detail: reviewerWarning(agent.capabilities).message,
    });
  const models =
    agent?.models.map(({ id, name, description }) => ({ value: id, label: name, detail: description })) ?? [];
  const shownModel = activeModel ?? model;
  const modelName = models.find(({ value }) => value === shownModel)?.label ?? shownModel ?? 'Default model';
  return (
    <>
      <Menu
        trigger={
          <Button
            variant="quiet"
            icon={mode === 'ask' || mode === 'guarded' ? ShieldCheck : ShieldOff}
            aria-label={`Mode: ${modeName(mode, agent)}`}
          >
            {modeName(mode, agent)}
            <ChevronDown aria-hidden />
          </Button>
        }
      >
        <MenuGroup>
          <MenuChoices
            value={mode}
            choices={modes}
            onChange={(picked) => fireAndForget('changeMode', { sessionId, mode: picked })}
          />
        </MenuGroup>
      </Menu>
      <SandboxSwitch id={sessionId} agentId={agentId} mode={mode} {...containment} />
      {!agent?.capabilities.scripted && <PlanSwitch sessionId={sessionId} on={planning} />}
      {models.length === 0 ? (
        <small className="truncate">{shownModel}</small>
      ) : (
        <Menu
          trigger={
            <Button variant="quiet" className="model" aria-label={`Model: ${modelName}`}>
              <span className="truncate">{modelName}</span>
              <ChevronDown aria-hidden />
            </Button>
          }
        >
          <MenuGroup>
            <MenuChoices
              value={model ?? activeModel ?? ''}
              choices={models}
              onChange={(picked) => fireAndForget('changeModel', { sessionId, model: picked })}
            />
          </MenuGroup>
        </Menu>
      )}
      <EffortMenu sessionId={sessionId} effort={effort} levels={effortsOf(agent, model ?? activeModel)} />
      {!!size && <ContextMeter used={used} size={size} />}
    </>
  );
});
