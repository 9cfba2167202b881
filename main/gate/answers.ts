import type { Decision } from '../../shared/audit.ts';
import { EDITED_PLAN } from '../../shared/conversation.ts';
import { type FieldValues, isBlank, type Question, valueOf } from '../../shared/question.ts';
import type { Refusal } from '../agents/adapter.ts';

/** The person's own version of a plan, if they changed it. */
function editedPlan(question: Question, values: FieldValues): string | undefined {
  const given = values[EDITED_PLAN];
  if (question.kind !== 'plan' || typeof given !== 'string') return undefined;
  return given.trim() === question.plan.trim() ? undefined : given.trim() || undefined;
}

/** The answers to the question's own fields, without blanks. */
export function answeredValues(question: Question, values: FieldValues): FieldValues {
  const plan = editedPlan(question, values);
  if (plan) return { [EDITED_PLAN]: plan };
  const fields = question.kind === 'form' ? question.fields : [];
  return Object.fromEntries(
    fields.flatMap((field) => {
      const value = valueOf(field, values);
      return isBlank(value) ? [] : [[field.id, value]];
    }),
  );
}

/** The answer as it is stored and shown. Secrets reach the agent alone. */
export function answerInWords(question: Question, values: FieldValues): string | undefined {
  const plan = editedPlan(question, values);
  if (plan) return `Edited to:\n${plan}`;
  if (question.kind !== 'form') return undefined;
  const lines = question.fields.flatMap((field) => {
    const value = valueOf(field, values);
    if (isBlank(value)) return [];
    const words =
      field.type === 'text' && field.secret
        ? '(hidden)'
        : typeof value === 'boolean'
          ? value
            ? 'Yes'
            : 'No'
          : [value].flat().join(', ');
    return [question.fields.length > 1 ? `${field.label}: ${words}` : words];
  });
  return lines.join('\n') || undefined;
}

/** What the model reads when it does not get its way. */
export function refusalFor({ outcome, by, reason }: Omit<Decision, 'waitedMs'>): Refusal {
  const refusal = (kind: Refusal['kind'], words: string): Refusal => ({ allow: false, kind, reason: words.trim() });
  if (outcome !== 'denied') return refusal('void', reason ?? 'Nobody answered.');
  if (by !== 'person') return refusal('automatic', `Gatehouse did not allow this. ${reason ?? ''}`);
  return reason
    ? refusal('explained', `The user denied this and said: ${reason}`)
    : refusal('bare', 'The user denied this.');
}

export function denialBy(answer: { kind: string; reason?: string }): Omit<Decision, 'waitedMs'> {
  return { outcome: 'denied', by: 'person', reason: answer.reason?.trim() || undefined };
}
