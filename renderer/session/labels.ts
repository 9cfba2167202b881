import type { AgentStatus } from '../../shared/agent.ts';
import type { Mode, Session } from '../../shared/session.ts';
import { capitalised } from '../ui/format.ts';

const MODE_NAMES = { ask: 'Ask', guarded: 'Guarded', unattended: 'Unattended' };

export const modeName = (mode: Mode, agent?: AgentStatus): string =>
  mode === 'reviewer' ? (agent?.capabilities.ownReviewer ?? "Agent's reviewer") : MODE_NAMES[mode];

const UNATTENDED_DETAILS = {
  sandboxed: 'Denies hazards, and crossings that no rule covers',
  open: 'Runs all but hazards, which it denies',
};

export const modeChoices = (
  allowUnattended: boolean,
  sandbox = false,
): { value: Mode; label: string; detail: string; disabled?: boolean }[] => [
  { value: 'ask', label: MODE_NAMES.ask, detail: 'You decide what no rule covers' },
  { value: 'guarded', label: MODE_NAMES.guarded, detail: 'A model clears routine calls' },
  {
    value: 'unattended',
    label: MODE_NAMES.unattended,
    detail: allowUnattended ? UNATTENDED_DETAILS[sandbox ? 'sandboxed' : 'open'] : 'Allow it in Settings first',
    disabled: !allowUnattended,
  },
];

export const titleOf = (session: Session): string => session.title ?? 'New session';

/** The agent is idle while set-up runs, but the session is not. */
export const shownState = ({ state, setUp }: Session): Session['state'] =>
  state === 'idle' && setUp?.state === 'running' ? 'starting' : state;

export const PLAN_HELP = 'The agent only reads until you accept its plan';

export const effortName = (effort: string): string => (effort === 'xhigh' ? 'Extra high' : capitalised(effort));
