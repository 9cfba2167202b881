import type { Decision } from '../../shared/audit.ts';
import type { Question } from '../../shared/question.ts';
import type { Reply } from '../agents/adapter.ts';
import { answeredValues, answerInWords, denialBy } from './answers.ts';
import type { DecisionRecorder, Outcome } from './decision-recorder.ts';
import type { GatedSession } from './gated-session.ts';

/** Puts an agent's question to the person, and records the answer. */
export async function askQuestion(
  record: GatedSession,
  decisions: DecisionRecorder,
  question: Question,
  signal: AbortSignal,
): Promise<Reply> {
  const entry = decisions.entry({ kind: 'question', question });
  const show = (decision?: Decision): void => record.timeline.showQuestion(entry.id, question, decision);
  const mereConfirmation =
    question.kind === 'form' && question.server !== undefined && !question.fields.some((field) => field.required);
  if (mereConfirmation && record.session.mode === 'unattended' && !decisions.closed) {
    const accepted = await decisions.decide(
      entry,
      { outcome: 'allowed', by: 'unattended', reason: 'A confirmation with nothing to fill in.' },
      show,
    );
    return accepted.allow ? { allow: true, values: {} } : accepted;
  }
  show();
  const settlement = await decisions.wait(entry, { kind: 'question', question }, signal);
  const values = 'answer' in settlement && settlement.answer.kind === 'reply' ? settlement.answer.values : undefined;
  const outcome: Outcome =
    'decision' in settlement
      ? settlement.decision
      : values
        ? { outcome: 'allowed', by: 'person', reason: answerInWords(question, values) }
        : denialBy(settlement.answer);
  const verdict = await decisions.decide(entry, outcome, show);
  if (verdict.allow && question.kind === 'plan') record.endPlanning();
  return verdict.allow ? { allow: true, values: answeredValues(question, values ?? {}) } : verdict;
}
