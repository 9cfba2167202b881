// A list that restricts the agent holds even under a wrong key. Anything else there is only pointed out, since to guess
// at it could allow what the person never allowed.
import type { Settings } from '../../shared/settings.ts';
import type { UnknownKey } from './unknown-keys.ts';

function listAt(values: Settings, [first, second = '', third]: string[]): string[] | undefined {
  if (first === 'sandbox') return second === 'hidden' ? values.sandbox.hidden : undefined;
  const name = first === 'rules' ? second : first === 'repoRules' ? third : undefined;
  if (name !== 'deny' && name !== 'ask') return undefined;
  if (first === 'rules') return values.rules[name];
  const lists = Object.hasOwn(values.repoRules, second) ? values.repoRules[second] : undefined;
  values.repoRules = { ...values.repoRules, [second]: lists ?? { allow: [], ask: [], deny: [] } };
  return values.repoRules[second]?.[name];
}

/** Innermost first, since a dotted name would look just like one of the mistakes. */
const spelled = (path: string[]): string =>
  path
    .map((key) => `"${key}"`)
    .reverse()
    .join(' inside ');

/** Adds an unknown key's entries to `values` if they restrict, and returns what to tell the person about the key. */
export function adopt({ written, meant, value }: UnknownKey, values: Settings): string {
  const unknown = `${spelled(written)} is not a setting`;
  if (!meant) return `${unknown}, and is ignored.`;
  const right = spelled(meant);
  const entries = [value].flat();
  const list = entries.every((entry) => typeof entry === 'string') ? listAt(values, meant) : undefined;
  if (!list) return `${unknown}, and is ignored. Did you mean ${right}?`;
  for (const entry of entries as string[]) if (entry.trim() && !list.includes(entry)) list.push(entry);
  return `${unknown}. Its entries hold all the same, but write ${right}.`;
}
