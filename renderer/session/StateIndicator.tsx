import {
  Circle,
  CircleAlert,
  CircleCheck,
  Hand,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentStatus } from '../../shared/agent.ts';
import type { Mode, Session, SessionState } from '../../shared/session.ts';

const STATES: Record<SessionState, { icon: LucideIcon; label: string }> = {
  starting: { icon: LoaderCircle, label: 'Starting' },
  working: { icon: LoaderCircle, label: 'Working' },
  waiting: { icon: Hand, label: 'Waiting for you' },
  idle: { icon: CircleCheck, label: 'Idle' },
  stalled: { icon: Hourglass, label: 'Stalled' },
  restarting: { icon: RotateCw, label: 'Restarting' },
  stopping: { icon: LoaderCircle, label: 'Stopping' },
  stopped: { icon: Circle, label: 'Stopped' },
  failed: { icon: CircleAlert, label: 'Failed' },
};

const MODE_NAMES = { ask: 'Ask', guarded: 'Guarded', unattended: 'Unattended' };

export const modeName = (mode: Mode, agent?: AgentStatus): string =>
  mode === 'reviewer' ? (agent?.capabilities.ownReviewer ?? "Agent's reviewer") : MODE_NAMES[mode];

export const modeChoices = (
  allowUnattended: boolean,
): { value: Mode; label: string; detail: string; disabled?: boolean }[] => [
  { value: 'ask', label: MODE_NAMES.ask, detail: 'You decide what no rule covers' },
  { value: 'guarded', label: MODE_NAMES.guarded, detail: 'A model clears routine calls' },
  {
    value: 'unattended',
    label: MODE_NAMES.unattended,
    detail: allowUnattended ? 'Runs all but hazards, which it denies' : 'Allow it in Settings first',
    disabled: !allowUnattended,
  },
];

export const titleOf = (session: Session): string => session.title ?? 'New session';

export function StateIndicator({ state, showLabel }: { state: SessionState; showLabel?: boolean }): ReactNode {
  const { icon: Icon, label } = STATES[state];
  return (
    <span className={`state ${state}`} title={showLabel ? undefined : label}>
      <Icon aria-hidden className={Icon === LoaderCircle ? 'spin' : undefined} />
      <span className={showLabel ? undefined : 'screen-reader'}>{label}</span>
    </span>
  );
}
