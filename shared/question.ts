export interface Choice {
  value: string;
  label: string;
  description?: string;
}

export type FieldValue = string | number | boolean | string[];
export type FieldValues = Record<string, FieldValue>;

export type Field = {
  id: string;
  label: string;
  description?: string;
  required: boolean;
  initial?: FieldValue;
} & (
  | { type: 'text'; secret?: boolean; minLength?: number; maxLength?: number }
  | { type: 'number'; integer: boolean; minimum?: number; maximum?: number }
  | { type: 'boolean' }
  | { type: 'choice'; choices: Choice[]; multiple: boolean; allowOther: boolean }
);

/** Something that only a person can answer. `server` names the MCP server that asks, when it is not the agent. */
export type Question =
  | { kind: 'form'; server?: string; message?: string; fields: Field[] }
  | { kind: 'link'; server: string; message: string; url: string }
  | { kind: 'plan'; plan: string };

function faultOfValue(field: Field, value: FieldValue): string | undefined {
  switch (field.type) {
    case 'text':
      if (typeof value !== 'string') return 'Enter text.';
      if (value.length < (field.minLength ?? 0)) return `Enter at least ${field.minLength} characters.`;
      return value.length > (field.maxLength ?? Infinity) ? `Enter at most ${field.maxLength} characters.` : undefined;
    case 'number':
      if (typeof value !== 'number' || !Number.isFinite(value)) return 'Enter a number.';
      if (field.integer && !Number.isInteger(value)) return 'Enter a whole number.';
      if (value < (field.minimum ?? -Infinity)) return `Enter ${field.minimum} or more.`;
      return value > (field.maximum ?? Infinity) ? `Enter ${field.maximum} or less.` : undefined;
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'Choose yes or no.';
    case 'choice': {
      const offered = (picked: unknown): boolean =>
        typeof picked === 'string' && (field.allowOther || field.choices.some((choice) => choice.value === picked));
      return Array.isArray(value) === field.multiple && [value].flat().every(offered) ? undefined : 'Choose an option.';
    }
  }
}

export const isBlank = (value: FieldValue | undefined): value is undefined =>
  value === undefined || value === '' || (Array.isArray(value) && value.length === 0);

export const valueOf = (field: Field, values: FieldValues): FieldValue | undefined =>
  Object.hasOwn(values, field.id) ? values[field.id] : undefined;

/** Says what is wrong with one field's answer, if anything is. */
export function faultOfField(field: Field, values: FieldValues): string | undefined {
  const value = valueOf(field, values);
  if (isBlank(value)) return field.required ? 'This needs an answer.' : undefined;
  return faultOfValue(field, value);
}
