// What Claude Code says beside the conversation. With stream.ts, this covers each kind of message in the Agent SDK's types.
import { z } from 'zod';
import type { AgentEvent } from '../adapter.ts';
import { faultOfStatus, type ModelFault, modelProblem } from '../model-errors.ts';
import { blockedPromptNotice, mcpFailureNotice, noticeOf } from '../notices.ts';
import { known, maybeText, text } from '../schemas.ts';
import { VENDOR } from './account.ts';
import { LEFT_TO_THE_MODEL } from './shell-lines.ts';
import { slashCommands } from './wire.ts';

const IGNORED = new Set([
  // Another message says the same: a tool's result, a task's start and end, or a hook's response.
  ...['permission_denied', 'background_tasks_changed', 'tool_use_summary', 'hook_started', 'hook_progress'],
  // These come by the clock, and would hide a tool that has gone quiet.
  ...['tool_progress', 'keep_alive'],
  // They belong to features that Gatehouse does not switch on.
  ...['control_request_progress', 'files_persisted', 'mirror_error', 'prompt_suggestion', 'worker_shutting_down'],
  // They only update the terminal's own display.
  ...['active_goal', 'elicitation_complete', 'memory_recall', 'ui_invalidate'],
]);

const FAULTS: Record<string, ModelFault> = {
  authentication_failed: 'signed-out',
  oauth_org_not_allowed: 'account',
  account_on_hold: 'account',
  verification_required: 'account',
  billing_error: 'billing',
  rate_limit: 'rate-limit',
  overloaded: 'overloaded',
  model_not_found: 'unknown-model',
  max_output_tokens: 'output-limit',
  cloud_credential_error: 'cloud-credentials',
};

/** The reasons for a turn's end that no other message explains. */
const EARLY_ENDS: Record<string, string> = {
  hook_stopped: 'A hook in your Claude Code settings ended the turn.',
  stop_hook_prevented: 'A hook in your Claude Code settings ended the turn.',
  tool_deferred: 'A hook in your Claude Code settings put a call off, which ended the turn.',
  max_turns: 'Claude Code reached its limit of steps for one turn.',
  budget_exhausted: 'Claude Code reached its limit on spending.',
  five_hour_line_reached: 'Claude Code stopped short of its five-hour limit.',
  conversation_ended: 'The model has ended this conversation.',
};

const notice = z.object({
  content: text.catch(''),
  text: text.catch(''),
  level: maybeText,
  priority: maybeText,
  status: maybeText,
  outcome: maybeText,
  name: maybeText,
  error: maybeText,
  stderr: maybeText,
  hook_name: maybeText,
  output: z.union([text, z.array(text)]).catch(''),
  fallback_model: maybeText,
  api_refusal_explanation: maybeText,
  prompt_submit_outcome: z.object({ kind: text, reason: maybeText }).optional().catch(undefined),
  commands: slashCommands,
});
const startUp = z.object({
  mcp_servers: known(z.object({ name: text, status: text })).default([]),
  plugin_errors: known(z.object({ plugin: text, message: text })).default([]),
});

export function modelErrorNotice(
  error: string,
  status: number | null | undefined,
  words: string,
  stopReason?: string | null,
): AgentEvent {
  const tooLong = /^prompt is too long/i.test(words) && 'too-long';
  const fault = stopReason === 'refusal' ? 'refusal' : (FAULTS[error] ?? (tooLong || faultOfStatus(status)));
  return { type: 'notice', level: 'error', problem: modelProblem(VENDOR, fault, status, words) };
}

export function earlyEndNotice(reason: string | null | undefined): AgentEvent | undefined {
  const words = EARLY_ENDS[reason ?? ''];
  return words === undefined ? undefined : noticeOf('warning', words);
}

export function startUpNotices(init: unknown): AgentEvent[] {
  const { mcp_servers: servers, plugin_errors: plugins } = startUp.parse(init);
  return [
    ...servers.filter(({ status }) => status === 'failed').map(({ name }) => mcpFailureNotice(name)),
    ...plugins.map(({ plugin, message }) => noticeOf('warning', `The plugin "${plugin}" did not load.`, message)),
  ];
}

export const blocksPrompt = (message: unknown): boolean =>
  notice.parse(message).prompt_submit_outcome?.kind === 'blocked_by_hook';

/** `kind` is a message's subtype, or else its type. Nothing for a kind that is not known. */
export function eventsOfNotice(kind: string, raw: unknown): AgentEvent[] | undefined {
  if (IGNORED.has(kind)) return [];
  const message = notice.parse(raw);
  const { content, error } = message;
  switch (kind) {
    case 'informational':
      // Gatehouse's own words to the model, about a line whose row is there already.
      if (content.includes(LEFT_TO_THE_MODEL)) return [];
      if (blocksPrompt(raw)) return [blockedPromptNotice(message.prompt_submit_outcome?.reason ?? content)];
      return [noticeOf(message.level === 'warning' ? 'warning' : 'info', content)];
    case 'notification':
      return message.priority === 'low'
        ? []
        : [noticeOf(message.priority === 'medium' ? 'info' : 'warning', message.text)];
    case 'model_refusal_fallback':
      return [
        noticeOf(
          'warning',
          `The model refused, so Claude Code goes on with ${message.fallback_model}.`,
          message.api_refusal_explanation ?? content,
        ),
      ];
    case 'model_refusal_no_fallback':
      // The refusal itself follows as an error of the model's.
      return message.api_refusal_explanation ? [noticeOf('warning', message.api_refusal_explanation)] : [];
    case 'auth_status': {
      const output = [message.output].flat().join('\n');
      if (error) return [modelErrorNotice('cloud_credential_error', undefined, `${error}\n${output}`.trim())];
      return output ? [noticeOf('info', 'Claude Code is signing in to its cloud provider.', output)] : [];
    }
    case 'hook_response':
      return message.outcome === 'error'
        ? [noticeOf('warning', `The hook ${message.hook_name} failed.`, message.stderr)]
        : [];
    case 'plugin_install':
      return message.status === 'failed'
        ? [noticeOf('warning', `The plugins of ${message.name} were not installed.`, error)]
        : [];
    case 'session_writes_lost':
      return [noticeOf('warning', 'The disk is full, so Claude Code lost part of its own copy of this conversation.')];
    case 'commands_changed':
      return [{ type: 'commands', commands: message.commands }];
    case 'task_progress':
    case 'thinking_tokens':
      return [{ type: 'alive' }];
    default:
      return undefined;
  }
}
