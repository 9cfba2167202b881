import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { StartupEntry } from '../../shared/launch.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isWithin, kindOfPath, withForwardSlashes } from '../common/paths.ts';

const MAX_CONFIG_BYTES = 2 ** 20;
const MAX_SCRIPT_SHOWN_BYTES = 20_000;

export async function readConfig(folder: string, file: string): Promise<string | undefined> {
  const stats = await stat(join(folder, file)).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_CONFIG_BYTES) {
    const message = `${file} is larger than 1 MiB, so Gatehouse cannot show what it would run.`;
    throw new ProblemError({ message, hint: 'Shorten or remove the file, then launch again.' });
  }
  return (await readFile(join(folder, file), 'utf8')).replace(/^\uFEFF/, '');
}

/** Files under a folder of the repository, relative to the repository and in a fixed order. */
export async function filesUnder(folder: string, subfolder: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(join(folder, subfolder), { recursive: true }).catch(() => []);
  return names
    .map((name) => `${subfolder}/${withForwardSlashes(name)}`)
    .filter((file) => pattern.test(file) && !file.includes('/node_modules/'))
    .sort();
}

/** The given keys of a JSON file, each under its label. A file that does not parse is shown whole. */
export async function jsonEntries(
  folder: string,
  file: string,
  labelOf: (key: string) => string | undefined,
): Promise<StartupEntry[]> {
  const text = await readConfig(folder, file);
  if (!text?.trim()) return [];
  try {
    return Object.entries(JSON.parse(text) as object).flatMap(([key, value]) => {
      const label = labelOf(key);
      const content = JSON.stringify(value, null, 2);
      return label && !['{}', '[]', 'null', 'false'].includes(content) ? [{ file, label, content }] : [];
    });
  } catch {
    return [{ file, label: 'Not valid JSON, so shown whole', content: text }];
  }
}

/** Each of these files whole, if it exists and, given a pattern, mentions it. */
export async function wholeFileEntries(
  folder: string,
  files: string[],
  label: string,
  mentions = /\S/,
): Promise<StartupEntry[]> {
  const entries = await Promise.all(
    files.map(async (file) => ({ file, label, content: (await readConfig(folder, file)) ?? '' })),
  );
  return entries.filter(({ content }) => mentions.test(content));
}

async function scriptContent(path: string): Promise<string> {
  const { size } = await stat(path);
  const text = size <= MAX_SCRIPT_SHOWN_BYTES ? await readFile(path, 'utf8') : '\0';
  if (!text.includes('\0')) return text;
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return `${size} bytes, SHA-256 ${hash.digest('hex')}`;
}

/** Adds the repository's own files that the entries name, so that editing a hook's script asks again. */
export async function withNamedScripts(folder: string, entries: StartupEntry[]): Promise<StartupEntry[]> {
  const words = entries.flatMap(({ content }) => content.split(/\$\{?\w+\}?[\\"]*\/|[\s"'\\;&|()=,`]+/));
  const paths = new Set(words.filter((word) => /[./]/.test(word)).map((word) => resolve(folder, word)));
  const scripts: StartupEntry[] = [];
  for (const path of paths) {
    if (!isWithin(folder, path) || (await kindOfPath(path)) !== 'file') continue;
    scripts.push({ file: relative(folder, path), label: 'File named above', content: await scriptContent(path) });
  }
  return [...entries, ...scripts];
}
