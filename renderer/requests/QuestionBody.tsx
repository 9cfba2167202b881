import { type ReactNode, useState } from 'react';
import { faultOfField, type Field, type FieldValues, valueOf } from '../../shared/question.ts';
import type { QuestionRequest } from '../../shared/request.ts';
import { CodePanel } from '../action/ActionView.tsx';
import { MOD } from '../ui/format.ts';
import { Link } from '../ui/Link.tsx';
import type { AnswerProps } from './answer-props.ts';
import { editAnswerDraft, useAttention } from './attention.ts';
import { DenyControls } from './DenyControls.tsx';
import { FieldInput } from './FieldInput.tsx';
import { PlanBody } from './PlanBody.tsx';
import { ShortcutButton } from './ShortcutButton.tsx';

const LABELS = {
  form: { submitLabel: 'Answer', denyLabel: 'Decline' },
  link: { submitLabel: 'Done', denyLabel: 'Decline' },
};

const initialValues = (fields: Field[]): FieldValues =>
  Object.fromEntries(fields.flatMap(({ id, initial }) => (initial === undefined ? [] : [[id, initial]])));

export function QuestionBody({
  request: { id, question },
  armed,
  answer,
}: AnswerProps & { request: QuestionRequest }): ReactNode {
  const fields = question.kind === 'form' ? question.fields : [];
  const values = useAttention(({ drafts }) => drafts[id]?.values) ?? initialValues(fields);
  const [showErrors, setShowErrors] = useState(false);
  if (question.kind === 'plan') return <PlanBody id={id} plan={question.plan} armed={armed} answer={answer} />;
  const { submitLabel, ...denyProps } = LABELS[question.kind];

  function submit(): void {
    if (fields.some((field) => faultOfField(field, values))) setShowErrors(armed);
    else answer({ kind: 'reply', values });
  }

  return (
    <>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The question">
        {question.message && <p className="message">{question.message}</p>}
        {question.kind === 'link' && (
          <>
            <CodePanel code={question.url} />
            <Link href={question.url}>Open this address in your browser, then come back.</Link>
          </>
        )}
        {fields.map((field) => (
          <FieldInput
            key={field.id}
            field={field}
            value={valueOf(field, values)}
            fault={showErrors ? faultOfField(field, values) : undefined}
            onChange={(value) => editAnswerDraft(id, { values: { ...values, [field.id]: value } })}
          />
        ))}
      </div>
      <footer>
        <DenyControls requestId={id} {...denyProps} armed={armed} answer={answer} />
        <ShortcutButton variant="primary" keys={`${MOD} ↵`} shortcut="enter" aria-disabled={!armed} onClick={submit}>
          {submitLabel}
        </ShortcutButton>
      </footer>
    </>
  );
}
