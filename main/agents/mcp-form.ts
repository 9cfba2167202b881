import { z } from 'zod';
import type { Choice, Field, Question } from '../../shared/question.ts';

const titled = z.array(z.object({ const: z.string(), title: z.string().optional() }));
const options = z.object({
  enum: z.array(z.string()).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: titled.optional(),
  anyOf: titled.optional(),
});
const property = options.extend({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array']).default('string'),
  title: z.string().nullish(),
  description: z.string().nullish(),
  default: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).nullish(),
  format: z.string().nullish(),
  minLength: z.number().optional(),
  maxLength: z.number().optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  items: options.optional(),
});
const formSchema = z.object({
  properties: z.record(z.string(), property).nullish(),
  required: z.array(z.string()).nullish(),
});

function choicesOf(source: z.infer<typeof options> = {}): Choice[] | undefined {
  const named = (source.oneOf ?? source.anyOf)?.map((entry) => ({
    value: entry.const,
    label: entry.title ?? entry.const,
  }));
  return named ?? source.enum?.map((value, index) => ({ value, label: source.enumNames?.[index] ?? value }));
}

function toField(id: string, source: z.infer<typeof property>, required: boolean): Field {
  const { type, minLength, maxLength, minimum, maximum } = source;
  const base = {
    id,
    required,
    label: source.title ?? id,
    description: source.description ?? undefined,
    initial: source.default ?? undefined,
  };
  if (type === 'boolean') return { ...base, type, initial: base.initial ?? false };
  if (type === 'number' || type === 'integer')
    return { ...base, type: 'number', integer: type === 'integer', minimum, maximum };
  const multiple = type === 'array';
  const choices = choicesOf(multiple ? source.items : source);
  if (choices || multiple) return { ...base, type: 'choice', choices: choices ?? [], multiple, allowOther: !choices };
  return { ...base, type: 'text', minLength, maxLength, secret: source.format === 'password' };
}

/** One question in words, with any answers on offer. */
export function openField(id: string, label: string, choices: Choice[], allowOther: boolean): Field {
  return {
    id,
    label,
    required: true,
    type: 'choice',
    choices,
    multiple: false,
    allowOther: allowOther || choices.length === 0,
  };
}

export interface Elicitation {
  server?: string;
  message: string;
  url?: string | null;
  schema?: unknown;
}

/** Turns an MCP elicitation into a question. Throws for a schema beyond MCP's flat forms. */
export function elicitationQuestion({ server, message, url, schema }: Elicitation): Question {
  if (url) return { kind: 'link', server: server ?? 'An MCP server', message, url };
  const { properties, required } = formSchema.parse(schema ?? {});
  const fields = Object.entries(properties ?? {}).map(([id, source]) => toField(id, source, !!required?.includes(id)));
  return { kind: 'form', server, message, fields };
}
