// What Copilot says beside the conversation. The compiler holds this and stream.ts to the SDK's list of events.
import type { SessionEvent } from '@github/copilot-sdk';
import type { AgentEvent } from '../adapter.ts';
import { mcpFailureNotice, noticeOf } from '../notices.ts';

/** The SDK hands these to a handler of ours, or answers them itself. */
type Requests =
  | `${'permission' | 'user_input' | 'elicitation' | 'exit_plan_mode' | 'sampling' | 'external_tool' | 'command' | 'hook'}.${string}`
  | `${'auto_mode_switch' | 'session_limits_exhausted'}.${string}`;
/** Another event says the same, or they are for the model alone. */
type Repeats =
  | `assistant.${'intent' | 'message_start' | 'turn_end' | 'server_tool_progress'}`
  | `model.call_${'failure' | 'finished'}`
  | `subagent.${'configured' | 'completed' | 'selected' | 'deselected'}`
  | `session.${'start' | 'resume' | 'shutdown' | 'usage_checkpoint' | 'completion_receipt' | 'binary_asset' | 'permission_recovery'}`
  | `session.${'mode_changed' | 'mode_notice_delivered' | 'plan_changed' | 'context_cleared' | 'snapshot_rewind'}`
  | 'abort'
  | 'system.message'
  | 'skill.invoked'
  | 'tool.user_requested'
  | 'tool_search.activated'
  | 'pending_messages.modified';
/** They keep the lists and panels of Copilot's own apps up to date. */
type Displays =
  | `${'mcp' | 'mcp_app' | 'workflow' | 'ui' | 'commands' | 'capabilities'}.${string}`
  | `${'session' | 'assistant'}.fusion_${string}`
  | `session.${'canvas' | 'extensions' | 'schedule' | 'auto' | 'managed_settings' | 'custom'}${string}`
  | `session.${'title' | 'context' | 'permissions' | 'session_limits' | 'remote_steerable' | 'workspace_file'}_changed`
  | `session.${'tools_updated' | 'skills_loaded' | 'indexed_search' | 'handoff' | 'model_deselected'}`
  | `session.mcp_server_${'removed' | 'needs_reconnect'}`;

type Notices =
  | `session.${'info' | 'warning' | 'truncation' | 'model_change' | 'task_complete' | 'mcp_servers_loaded' | 'mcp_server_status_changed'}`
  | 'subagent.failed';

export type SideEvent = Extract<SessionEvent, { type: Notices | Requests | Repeats | Displays }>;

const mcpFailures = (servers: { name: string; status: string; error?: string }[]): AgentEvent[] =>
  servers
    .filter(({ status }) => status === 'failed' || status === 'needs-auth')
    .map(({ name, error }) => mcpFailureNotice(name, error));

export function eventsOfNotice(event: SideEvent): AgentEvent[] {
  switch (event.type) {
    case 'session.info':
      // The transcript shows a cancelled turn and a retry in its own way.
      return /cancel|retry|timing/.test(event.data.infoType)
        ? []
        : [noticeOf('info', event.data.message, event.data.url)];
    case 'session.warning':
      return [noticeOf('warning', event.data.message, event.data.url)];
    case 'session.truncation':
      return [noticeOf('info', "Copilot dropped the oldest messages, to fit the model's context.")];
    case 'session.model_change':
      return event.agentId ? [] : [{ type: 'model', name: event.data.newModel }];
    case 'session.task_complete':
      return event.data.summary ? [noticeOf('info', event.data.summary)] : [];
    case 'session.mcp_servers_loaded':
      return mcpFailures(event.data.servers);
    case 'session.mcp_server_status_changed':
      return mcpFailures([{ ...event.data, name: event.data.serverName }]);
    case 'subagent.failed':
      return [noticeOf('warning', `The sub-agent ${event.data.agentDisplayName} failed.`, event.data.error)];
    default:
      return [];
  }
}
