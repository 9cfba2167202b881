import { z } from 'zod';
import { EDITED_PLAN } from '../../../shared/conversation.ts';
import type { FieldValues, Question } from '../../../shared/question.ts';
import type { ToolInput } from './wire.ts';

const asked = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
    }),
  ),
});

/** Tools whose only effect is to put something to the person. They appear as questions, not as calls. */
export const isQuestionTool = (name: string): boolean => name === 'AskUserQuestion' || name === 'ExitPlanMode';

export function toQuestion(name: string, input: ToolInput): Question {
  if (name === 'ExitPlanMode') return { kind: 'plan', plan: typeof input.plan === 'string' ? input.plan : '' };
  const fields = asked.parse(input).questions.map(({ question, multiSelect, options }) => ({
    id: question,
    label: question,
    required: true,
    type: 'choice' as const,
    choices: options.map(({ label, description }) => ({ value: label, label, description })),
    multiple: multiSelect,
    allowOther: true,
  }));
  return { kind: 'form', fields };
}

export function withAnswers(name: string, input: ToolInput, values: FieldValues): ToolInput {
  if (name === 'ExitPlanMode') return values[EDITED_PLAN] ? { ...input, plan: values[EDITED_PLAN] } : input;
  const answers = Object.entries(values).map(([question, value]) => [question, [value].flat().join(', ')]);
  return { ...input, answers: Object.fromEntries(answers) };
}
