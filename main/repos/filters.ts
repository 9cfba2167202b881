// Finds out what git would run on a folder's files as it reads and writes them, and how much of that the repository chose.
import { createHash } from 'node:crypto';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { readFile, stat } from 'node:fs/promises';
import type { StartupEntry } from '../../shared/trust.ts';
import { isWithin, withForwardSlashes } from '../common/paths.ts';

const MAX_SHOWN_BYTES = 20_000;
const FILTER_COMMAND = /^filter\.(.+)\.(?:clean|smudge|process)$/s;
/** Git LFS runs these, even where its own filter is the user's. */
const LFS_COMMAND = /^lfs\.(?:extension\..+\.(?:clean|smudge)|customtransfer\..+\.(?:path|args))$/s;
/** These look for code in the folder where they run. */
const FINDS_CODE = /^(npm|npx|pnpm|yarn|bunx?|deno|make|just|uv|poetry|pipenv|bundle|cargo|go|-m)$/;

export interface Setting {
  key: string;
  value: string;
  file: string;
  /** From the user's or the system's configuration, and not the repository's. */
  users: boolean;
}

export interface FilterSource {
  top: string;
  common: string;
  /** A commit whose scripts count, in place of those on disk. */
  commit?: string;
  /** Nothing if git fails. */
  ask(args: string[]): Promise<string | undefined>;
}

export interface Filters {
  /** Every filter that has a command. */
  names: string[];
  /** Those that run code from the working tree, which an agent can change at any moment. */
  fromTree: string[];
  /** What needs the person's trust. */
  entries: StartupEntry[];
  fingerprint: string;
}

interface Script {
  entry: StartupEntry;
  id: string;
}

const filterOf = (key: string): string | undefined => (LFS_COMMAND.test(key) ? 'lfs' : FILTER_COMMAND.exec(key)?.[1]);

async function scriptOf(file: string, id: string, size: number, read: () => Promise<string>): Promise<Script> {
  const text = size <= MAX_SHOWN_BYTES ? await read() : '\0';
  const content = text.includes('\0') ? `${size} bytes, git object ${id}` : text;
  return { id, entry: { file, label: 'File that a filter names', content } };
}

async function scriptNamed(word: string, source: FilterSource): Promise<Script | undefined> {
  const { top, common, commit } = source;
  const path = resolve(top, word);
  const checkout = common.endsWith('.git') ? dirname(common) : common;
  if (![top, checkout].some((folder) => isWithin(folder, path))) return undefined;
  const file = isAbsolute(word) ? word : withForwardSlashes(relative(top, path));
  if (commit && !isAbsolute(word)) {
    const listed = await source.ask(['ls-tree', '--long', '--full-tree', commit, '--', file]);
    const [, id, size] = /^\d+ blob (\w+) +(\d+)/.exec(listed ?? '') ?? [];
    if (!id) return undefined;
    return scriptOf(file, id, Number(size), async () => (await source.ask(['cat-file', 'blob', id])) ?? '');
  }
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const id = (await source.ask(['hash-object', '--no-filters', '--', path]))?.trim() ?? '';
  return scriptOf(file, id, stats.size, () => readFile(path, 'utf8'));
}

export async function inspectFilters(settings: Setting[], source: FilterSource): Promise<Filters> {
  const inForce = new Map(settings.map((setting) => [setting.key, setting]));
  const names = new Set<string>();
  const fromTree = new Set<string>();
  const commands: Setting[] = [];
  const scripts = new Map<string, Script>();
  for (const setting of [...inForce.values()].sort((a, b) => (a.key < b.key ? -1 : 1))) {
    const { key, value } = setting;
    const name = filterOf(key);
    if (!name || !value) continue;
    if (FILTER_COMMAND.test(key)) names.add(name);
    // `git lfs install --local` repeats what the user's configuration says.
    const users = settings.some((other) => other.users && other.key === key && other.value === value);
    if (!users) commands.push(setting);
    const quoted = [...value.matchAll(/"([^"]+)"|'([^']+)'/g)].map(([, double, single]) => double ?? single ?? '');
    // A word that follows a variable or `$(…)` is most often a path from the top.
    const plain = value.split(/(?:\$\{?\w+\}?|\))"?\/|[\s"';&|()<>=`]+/);
    for (const word of new Set([...quoted, ...plain].filter(Boolean))) {
      const script = users && !/[./]/.test(word) ? undefined : await scriptNamed(word, source);
      if (script) scripts.set(script.entry.file, script);
      if (script || FINDS_CODE.test(word)) fromTree.add(name);
    }
  }
  const entries = [...Map.groupBy(commands, ({ file }) => file)].map(([file, held]) => ({
    file: isWithin(source.top, file) ? withForwardSlashes(relative(source.top, file)) : file,
    label: 'Git filters',
    content: held.map(({ key, value }) => `${key} = ${value}`).join('\n'),
  }));
  const trusted = [commands.map(({ key, value }) => [key, value]), [...scripts].map(([file, { id }]) => [file, id])];
  return {
    names: [...names],
    fromTree: [...fromTree],
    entries: [...entries, ...[...scripts.values()].map(({ entry }) => entry)],
    fingerprint: createHash('sha256').update(JSON.stringify(trusted)).digest('hex'),
  };
}
