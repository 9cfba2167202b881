// What Codex says beside the conversation. A test holds this and stream.ts to the notifications that the CLI publishes.
import { z } from 'zod';
import type { AgentEvent } from '../adapter.ts';
import { faultOfStatus, type ModelFault } from '../model-errors.ts';
import { blockedPromptNotice, mcpFailureNotice, noticeOf, onceEach } from '../notices.ts';
import { known, maybeText, text } from '../schemas.ts';
import type { TurnError } from './wire.ts';

const IGNORED = [
  // Another notification says the same.
  /^(thread\/(started|compacted|reverted|closed)|turn\/diff\/updated|hook\/started|guardianWarning|rawResponse.*)$/,
  /^(item\/fileChange\/outputDelta|item\/reasoning\/summaryPartAdded|autoApprovalReview\/strictReviewRequired)$/,
  /^(serverRequest\/resolved|modelProvider\/authRecoveryCompleted|turn\/moderationMetadata)$/,
  // They keep the lists of Codex's own apps up to date.
  /^thread\/(readState|archived|deleted|unarchived|name|section|attachment|goal|prediction|queue|project|environment|settings)\b/,
  /^(skills|project|app|remoteControl|account)\//,
  // They answer requests that Gatehouse never makes.
  /^thread\/(sample|search|realtime)\//,
  /^(command|process|fs|fuzzyFileSearch|externalAgentConfig|windowsSandbox|mcpServer\/(oauthLogin|event))\//,
];

const FAULTS: [RegExp, ModelFault][] = [
  [/(usage|rate)LimitExceeded/, 'rate-limit'],
  [/SpendLimitExceeded|sessionBudgetExceeded/, 'billing'],
  [/^"unauthorized"$/, 'signed-out'],
  [/contextWindowExceeded/, 'too-long'],
  [/serverOverloaded|flexUnavailable|policyCapacityUnavailable/, 'overloaded'],
  [/modelNotFound/, 'unknown-model'],
  [/(cyber|bio)Policy|PolicyViolation|inferenceHookDenied/, 'refusal'],
];

const notification = z.object({
  message: text.catch(''),
  summary: text.catch(''),
  details: maybeText.catch(undefined),
  name: text.catch(''),
  status: maybeText.catch(undefined),
  error: maybeText.catch(undefined),
  fromModel: maybeText,
  toModel: text.catch(''),
  showBufferingUi: z.boolean().catch(false),
  samplePaths: z.array(text).catch([]),
  run: z
    .object({ eventName: text, status: text, entries: known(z.object({ kind: text, text })) })
    .optional()
    .catch(undefined),
});

export function faultOf({ codexErrorInfo }: TurnError): { fault: ModelFault; status?: number } {
  const info = JSON.stringify(codexErrorInfo ?? '');
  const status = Number(/"httpStatusCode":(\d+)/.exec(info)?.[1]) || undefined;
  return { fault: FAULTS.find(([pattern]) => pattern.test(info))?.[1] ?? faultOfStatus(status), status };
}

function hookEvents(run: z.infer<typeof notification>['run']): AgentEvent[] {
  if (!run) return [];
  const { eventName, status, entries } = run;
  // Context is for the model alone.
  const said = entries.flatMap((entry) => (entry.kind === 'context' ? [] : entry.text)).join('\n');
  const stopped = status === 'blocked' || status === 'stopped';
  if (stopped && eventName === 'userPromptSubmit') return [blockedPromptNotice(said)];
  if (!stopped && status !== 'failed') return said ? [noticeOf('info', said)] : [];
  return [noticeOf('warning', `A hook in your Codex settings ${stopped ? 'stopped a step' : 'failed'}.`, said)];
}

function eventsOf(method: string, params: unknown): AgentEvent[] | undefined {
  if (IGNORED.some((pattern) => pattern.test(method))) return [];
  const said = notification.parse(params ?? {});
  switch (method) {
    case 'warning':
      return [noticeOf('warning', said.message)];
    case 'configWarning':
    case 'deprecationNotice':
      return [noticeOf('info', said.summary, said.details)];
    case 'hook/completed':
      return hookEvents(said.run);
    case 'mcpServer/startupStatus/updated':
      return said.status === 'failed' ? [mcpFailureNotice(said.name, said.error)] : [];
    case 'model/rerouted':
      return [
        noticeOf('warning', `Codex sent this turn to ${said.toModel} in place of ${said.fromModel}, for safety.`),
        { type: 'model', name: said.toModel },
      ];
    case 'model/verification':
      return [noticeOf('warning', 'OpenAI asks you to verify your account for work of this kind.')];
    case 'model/safetyBuffering/updated':
      return said.showBufferingUi ? [{ type: 'activity', text: 'Waiting for a safety check' }] : [];
    case 'modelProvider/authRecoveryStarted':
      return [{ type: 'activity', text: said.message }];
    case 'windows/worldWritableWarning':
      return [
        noticeOf(
          'warning',
          "Codex's sandbox cannot protect folders that everyone may write.",
          said.samplePaths.join('\n'),
        ),
      ];
    default:
      return undefined;
  }
}

/** Returns a listener that says whether it knew the method. Codex sends some of these before a thread is open. */
export function noticeListener(emit: (event: AgentEvent) => void): (method: string, params: unknown) => boolean {
  const emitOnce = onceEach(emit);
  return (method, params) => {
    const events = eventsOf(method, params);
    events?.forEach(/[wW]arning$|^deprecation|^mcpServer/.test(method) ? emitOnce : emit);
    return events !== undefined;
  };
}
