import { type ReactNode, useId, useState } from 'react';
import type { Field, FieldValue } from '../../shared/question.ts';
import { Choice } from '../ui/Choice.tsx';

interface Props<F extends Field = Field> {
  field: F;
  value: FieldValue | undefined;
  fault?: string;
  onChange: (value: FieldValue) => void;
}

function Choices({ field, value, onChange }: Props<Extract<Field, { type: 'choice' }>>): ReactNode {
  const name = useId();
  const given = [value ?? []].flat().map(String);
  const offered = (entry: string): boolean => field.choices.some((choice) => choice.value === entry);
  const [other, setOther] = useState(() => given.find((entry) => !offered(entry)) ?? '');
  const picked = given.filter((entry) => offered(entry) && entry !== other);

  function change(nowPicked: string[], nowOther: string): void {
    setOther(nowOther);
    onChange(field.multiple ? [...new Set([...nowPicked, nowOther].filter(Boolean))] : (nowPicked[0] ?? nowOther));
  }

  return (
    <>
      {field.choices.map((choice, index) => (
        <Choice
          key={index}
          type={field.multiple ? 'checkbox' : 'radio'}
          name={name}
          checked={picked.includes(choice.value)}
          detail={choice.description}
          onChange={(checked) => {
            if (!field.multiple) return change([choice.value], '');
            change(checked ? [...picked, choice.value] : picked.filter((entry) => entry !== choice.value), other);
          }}
        >
          {choice.label}
        </Choice>
      ))}
      {field.allowOther && (
        <input
          className="field"
          aria-label="Your own answer"
          placeholder={field.choices.length ? 'Something else…' : 'Your answer'}
          value={other}
          onChange={({ target }) => change(field.multiple ? picked : [], target.value)}
        />
      )}
    </>
  );
}

export function FieldInput({ field, value, fault, onChange }: Props): ReactNode {
  const id = useId();
  const label = (
    <>
      {field.label}
      {!field.required && field.type !== 'boolean' && <small> (optional)</small>}
    </>
  );
  const description = field.description && <small>{field.description}</small>;
  const faultLine = fault && (
    <small className="error-text" role="alert">
      {fault}
    </small>
  );
  if (field.type === 'choice') {
    return (
      <fieldset className="form-field">
        <legend>{label}</legend>
        {description}
        <Choices field={field} value={value} onChange={onChange} />
        {faultLine}
      </fieldset>
    );
  }
  if (field.type === 'boolean') {
    return (
      <Choice type="checkbox" checked={value === true} onChange={onChange} detail={field.description}>
        {label}
      </Choice>
    );
  }
  return (
    <div className="form-field">
      <label htmlFor={id}>{label}</label>
      {description}
      <input
        id={id}
        className="field"
        type={field.type === 'number' ? 'number' : field.secret ? 'password' : 'text'}
        step="any"
        defaultValue={String(value ?? '')}
        aria-invalid={fault !== undefined}
        onChange={({ target }) =>
          onChange(field.type === 'number' && target.value !== '' ? target.valueAsNumber : target.value)
        }
      />
      {faultLine}
    </div>
  );
}
