import type * as acp from '@agentclientprotocol/sdk';
import type { Problem } from '../../../shared/problem.ts';
import type { Agent } from './connect.ts';

// `/every` and `/after` are here because they can schedule any of the others.
const BYPASS_COMMAND =
  /^\s*\/(allow-all|yolo|autopilot|permissions?|approvals?|approval-mode|add-dir|cwd|cd|every|after)(\s|$)/i;
const BYPASS_MODE = /yolo|autopilot|bypass|auto[-_]?edit|accept[-_]?edits|dont[-_]?ask|full[-_]?access|^auto$/i;

export function refuseMessage(text: string): Problem | undefined {
  const name = BYPASS_COMMAND.exec(text)?.[1];
  return name
    ? {
        message: `/${name} would let calls past the gate, so it was not sent.`,
        hint: 'To be asked less, add rules or choose another mode in Gatehouse.',
      }
    : undefined;
}

/** Switches back any mode or option under which the agent would stop asking. */
export async function keepAsking(
  agent: Agent,
  sessionId: string,
  state: { modes?: acp.SessionModeState | null; configOptions?: acp.SessionConfigOption[] | null },
): Promise<void> {
  const asking = state.modes?.availableModes.find(({ id }) => !BYPASS_MODE.test(id));
  if (asking && BYPASS_MODE.test(state.modes?.currentModeId ?? ''))
    await agent.request('session/set_mode', { sessionId, modeId: asking.id });
  for (const { id: configId, currentValue } of state.configOptions ?? []) {
    if (configId === 'allow_all' && currentValue === 'on')
      await agent.request('session/set_config_option', { sessionId, configId, value: 'off' });
  }
}
