import type { ToolCall } from '../../../shared/action.ts';
import type { Field, FieldValue } from '../../../shared/question.ts';
import type { PendingRequest } from '../../../shared/request.ts';
import type { Frame } from './socket.ts';

const LONGEST_OFFER = 200_000;

/** The hub's page cannot spell out invisible characters as the window does, so they are sent spelled out. */
const INVISIBLE = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const spelledOut = (_: string, value: unknown): unknown =>
  typeof value === 'string'
    ? value.replace(
        INVISIBLE,
        (found) => `‹U+${(found.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}›`,
      )
    : value;

export const toolNameOf = ({ action, tool }: ToolCall): string =>
  action.kind === 'shell' ? 'Bash' : action.kind === 'mcp' ? `mcp__${action.server}__${action.tool}` : tool;

function questionFrame(request_id: string, message: string | undefined, field: Field): Frame {
  const yesOrNo = field.type === 'boolean' ? [{ label: 'Yes' }, { label: 'No' }] : undefined;
  const options =
    field.type === 'choice' ? field.choices.map(({ label, description }) => ({ label, description })) : yesOrNo;
  const question = [message, field.label, field.description].filter(Boolean).join('\n');
  return {
    type: 'user_question',
    request_id,
    question,
    options,
    is_multi_select: field.type === 'choice' && field.multiple,
  };
}

function framesOf(request: PendingRequest): Frame[] {
  const permission = (tool_name: string, tool_input: object): Frame[] => [
    { type: 'permission_request', request_id: request.id, tool_name, tool_input },
  ];
  if (request.kind === 'approval') {
    const { call, risk, why, review, outside } = request;
    return permission(toolNameOf(call), {
      ...call.action,
      risk: risk.level,
      reasons: [...(outside ? [`Outside the sandbox. ${outside}`] : []), ...risk.reasons.map(({ text }) => text), why],
      review,
    });
  }
  const { question } = request;
  if (question.kind === 'plan') return permission('ExitPlanMode', { plan: question.plan });
  if (question.kind === 'link' || question.fields.some((field) => field.type === 'text' && field.secret)) return [];
  if (question.fields.length === 0)
    return permission('Confirm', { server: question.server, message: question.message });
  return question.fields.map((field, index) => questionFrame(`${request.id}:${index}`, question.message, field));
}

/** The frames that put a request to the hub. None if it cannot go whole, or asks for a secret. */
export function offersFor(request: PendingRequest): Frame[] {
  const frames = framesOf(request);
  return JSON.stringify(frames).length > LONGEST_OFFER
    ? []
    : (JSON.parse(JSON.stringify(frames, spelledOut)) as Frame[]);
}

export function valueOfAnswer(field: Field, answer: string): FieldValue {
  const text = answer.trim();
  if (field.type === 'number') return text === '' ? '' : Number(text);
  if (field.type === 'boolean') return /^(y|yes|true)$/i.test(text);
  if (field.type === 'text') return text;
  const valueOf = (label: string): string | undefined => field.choices.find((choice) => choice.label === label)?.value;
  const labels = field.multiple && valueOf(text) === undefined ? text.split(/\s*,\s*/) : [text];
  const values = labels.map((label) => valueOf(label) ?? label);
  return field.multiple ? values : (values[0] ?? '');
}
