// The composer's choices about how the agent thinks.
import { Gauge, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { effortName, PLAN_HELP } from '../session/labels.ts';
import { fireAndForget } from '../state/api.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuChoices, MenuGroup } from '../ui/Menu.tsx';

export function PlanSwitch({ sessionId, on }: { sessionId: string; on: boolean }): ReactNode {
  return (
    <Button
      variant="quiet"
      className="plan-switch"
      icon={ListChecks}
      aria-label="Plan first"
      aria-pressed={on}
      title={PLAN_HELP}
      onClick={() => fireAndForget('changePlanning', { sessionId, on: !on })}
    >
      <span className={on ? undefined : 'roomy-only'}>Plan</span>
    </Button>
  );
}

interface EffortProps {
  sessionId: string;
  effort?: string;
  levels: string[];
}

export function EffortMenu({ sessionId, effort, levels }: EffortProps): ReactNode {
  if (levels.length === 0) return null;
  return (
    <Menu
      trigger={
        <Button variant="quiet" icon={Gauge} aria-label={`Reasoning effort: ${effortName(effort ?? 'default')}`}>
          <span className="roomy-only">{effortName(effort ?? 'effort')}</span>
        </Button>
      }
    >
      <MenuGroup label="Reasoning effort">
        <MenuChoices
          value={effort ?? ''}
          choices={levels.map((value) => ({ value, label: effortName(value) }))}
          onChange={(picked) => fireAndForget('changeEffort', { sessionId, effort: picked })}
        />
      </MenuGroup>
    </Menu>
  );
}
