import type { Decision } from '../../shared/audit.ts';
import { type FieldValues, isBlank, type Question, valueOf } from '../../shared/question.ts';
import type { Refusal } from '../agents/adapter.ts';

/** The answers to the question's own fields, without blanks. */
export function answeredValues(question: Question, values: FieldValues): FieldValues {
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
export function refusalFor({ by, reason }: Pick<Decision, 'by' | 'reason'>): Refusal {
  if (by !== 'person') return { allow: false, reason: `Gatehouse did not allow this. ${reason ?? ''}`.trim() };
  return { allow: false, reason: reason ? `The user denied this and said: ${reason}` : 'The user denied this.' };
}
