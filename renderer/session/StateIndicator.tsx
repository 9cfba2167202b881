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
import type { SessionState } from '../../shared/session.ts';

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

export function StateIndicator({ state, showLabel }: { state: SessionState; showLabel?: boolean }): ReactNode {
  const { icon: Icon, label } = STATES[state];
  return (
    <span className={`state ${state}`} title={showLabel ? undefined : label}>
      <Icon aria-hidden className={Icon === LoaderCircle ? 'spin' : undefined} />
      <span className={showLabel ? undefined : 'screen-reader'}>{label}</span>
    </span>
  );
}
