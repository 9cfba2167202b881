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

const STATES: Record<SessionState, { icon: LucideIcon; words: string }> = {
  starting: { icon: LoaderCircle, words: 'Starting' },
  working: { icon: LoaderCircle, words: 'Working' },
  waiting: { icon: Hand, words: 'Waiting for you' },
  idle: { icon: CircleCheck, words: 'Idle' },
  stalled: { icon: Hourglass, words: 'Stalled' },
  restarting: { icon: RotateCw, words: 'Restarting' },
  stopping: { icon: LoaderCircle, words: 'Stopping' },
  stopped: { icon: Circle, words: 'Stopped' },
  failed: { icon: CircleAlert, words: 'Failed' },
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

export function StateMark({ state, worded }: { state: SessionState; worded?: boolean }): ReactNode {
  const { icon: Icon, words } = STATES[state];
  return (
    <span className={`state ${state}`} title={worded ? undefined : words}>
      <Icon aria-hidden className={Icon === LoaderCircle ? 'spin' : undefined} />
      <span className={worded ? undefined : 'screen-reader'}>{words}</span>
    </span>
  );
}
