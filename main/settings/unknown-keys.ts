// Finds the keys in settings.json that are not settings, and what each was meant to be.
import { distance } from 'fastest-levenshtein';
import { getNodeValue, type Node } from 'jsonc-parser';
import { z } from 'zod';
import { settingsSchema } from '../../shared/settings.ts';

/** Other tools' names for our keys, and people's. They are in lower case, with letters alone. */
const OTHER_NAMES: Record<string, string[]> = {
  rules: ['permissions', 'permission'],
  deny: ['denied', 'denylist', 'denyrules', 'block', 'blocked', 'blocklist', 'disallow', 'disallowedtools'],
  allow: ['allowed', 'allowlist', 'allowrules', 'allowedtools'],
  ask: ['askrules', 'prompt'],
  hidden: ['hide', 'denyread'],
};
const COMMENT_KEY = /^(\$schema$|\$comment$|\/\/|_comment)/;

export interface UnknownKey {
  written: string[];
  /** The setting that it most likely stands for. */
  meant?: string[];
  offset: number;
  value: unknown;
}

type Schema = z.core.$ZodType;

function unwrapped(schema: Schema): Schema {
  const wraps = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional;
  return wraps ? unwrapped(schema.unwrap()) : schema;
}

const lettersOf = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, '');

function closestKey(written: string, keys: string[]): string | undefined {
  const letters = lettersOf(written);
  const isTypo = (key: string): boolean => distance(letters, lettersOf(key)) <= (key.length > 3 ? 2 : 1);
  return keys.find((key) => lettersOf(key) === letters || OTHER_NAMES[key]?.includes(letters)) ?? keys.find(isTypo);
}

/** The setting that a key names in `schema`. It may be misspelt, be written with dots, or lack its `rules`. */
function settingFor(key: string, schema: Schema): { path: string[]; schema: Schema } | undefined {
  if (schema instanceof z.ZodRecord) return { path: [key], schema: unwrapped(schema.valueType) };
  if (!(schema instanceof z.ZodObject)) return undefined;
  const shape: Record<string, Schema> = schema.shape;
  const inside = (name: string | undefined, rest: string | undefined): ReturnType<typeof settingFor> => {
    const child = name === undefined ? undefined : shape[name];
    if (name === undefined || !child) return undefined;
    const found = rest === undefined ? { path: [], schema: unwrapped(child) } : settingFor(rest, unwrapped(child));
    return found && { path: [name, ...found.path], schema: found.schema };
  };
  if (Object.hasOwn(shape, key)) return inside(key, undefined);
  const [, first = key, rest] = /^([^.]+)\.(.+)$/.exec(key) ?? [];
  return inside(closestKey(first, Object.keys(shape)), rest) ?? inside('rules', key);
}

function search(node: Node, schema: Schema, written: string[], meant: string[]): UnknownKey[] {
  return (node.children ?? []).flatMap(({ children: [name, value] = [] }) => {
    const key = String(name?.value);
    if (!name || !value || COMMENT_KEY.test(key)) return [];
    const here = { written: [...written, key], offset: name.offset, value: getNodeValue(value) as unknown };
    const setting = settingFor(key, schema);
    // People wrap one repository's lists as they do the lists for all.
    if (!setting && value.type === 'object' && meant[0] === 'repoRules')
      return search(value, schema, here.written, meant);
    if (!setting) return here;
    const path = [...meant, ...setting.path];
    const holdsKeys = setting.schema instanceof z.ZodObject || setting.schema instanceof z.ZodRecord;
    if (holdsKeys && value.type === 'object') return search(value, setting.schema, here.written, path);
    return path.join('\0') === here.written.join('\0') ? [] : { ...here, meant: path };
  });
}

export const unknownKeysIn = (tree: Node): UnknownKey[] => search(tree, settingsSchema, [], []);
