// Claude Code has no listing for other programs, so this reads the start and the end of each session's file.
import { open, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { mapInBatches } from '../../common/batches.ts';
import { maybeText } from '../schemas.ts';
import { userTextOf } from './claude-prompts.ts';
import { type Row, rowOf } from './claude-rows.ts';
import type { OutsideSession } from './history.ts';
import { fileLines, parseJson } from './json-lines.ts';
import { folderMatcher, isoTime, newestFirst, spellingsOf, titleOf } from './listing.ts';
import { runningInClaude } from './running.ts';

/** Claude Code cuts a longer name here, and adds a hash. */
const MAX_NAME_CHARS = 200;
const SESSION_FILE = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl$/i;
/** Claude Code repeats a session's title near the end of its file. */
const TAIL_BYTES = 128 * 2 ** 10;
const FILES_AT_ONCE = 8;

const lateFacts = z.object({ customTitle: maybeText, aiTitle: maybeText, gitBranch: maybeText, timestamp: isoTime });
type LateFacts = z.infer<typeof lateFacts>;

/** Several folders can have the same name here, so each session's own folder is checked later. */
async function sessionFiles(config: string, folder: string, fixedName: string | undefined): Promise<string[]> {
  const projects = join(config, 'projects');
  const names = (await spellingsOf(folder)).map((path) => path.replace(/[^a-z0-9]/gi, '-').toLowerCase());
  const fits = (found: string): boolean =>
    names.some((name) =>
      name.length > MAX_NAME_CHARS ? found.startsWith(name.slice(0, MAX_NAME_CHARS)) : found === name,
    );
  const own = (await readdir(projects).catch(() => [])).filter(
    (name) => name === fixedName || fits(name.toLowerCase()),
  );
  const files = await mapInBatches(own, async (name) =>
    (await readdir(join(projects, name), { withFileTypes: true }).catch(() => []))
      .filter((entry) => SESSION_FILE.test(entry.name) && (entry.isFile() || entry.isSymbolicLink()))
      .map((entry) => join(projects, name, entry.name)),
  );
  return files.flat();
}

/** The first row, and the first prompt. A session that never reached the model has none. */
async function readStart(file: string): Promise<{ first: Row; prompt: string } | undefined> {
  let first: Row | undefined;
  let command = '';
  for await (const line of fileLines(file)) {
    const row = rowOf(line);
    if (!row || row === 'bookkeeping') continue;
    if (row.isSidechain) return undefined;
    if (!first?.cwd) first = row;
    if (row.type === 'assistant' && row.message.model !== '<synthetic>') return { first, prompt: command };
    const said = userTextOf(row);
    if (said?.kind === 'prompt') return { first, prompt: said.text };
    if (said?.kind === 'command') command = said.text;
  }
  return undefined;
}

/** The last value that a whole line gives for this key. */
function lastValue<Key extends keyof LateFacts>(tail: Buffer, key: Key): LateFacts[Key] | undefined {
  for (let found = tail.lastIndexOf(`"${key}":`); found >= 0;) {
    const start = tail.lastIndexOf('\n', found) + 1;
    const end = tail.indexOf('\n', found);
    const value = lateFacts.safeParse(parseJson(tail.toString('utf8', start, end < 0 ? undefined : end))).data?.[key];
    if (value) return value;
    found = tail.subarray(0, start).lastIndexOf(`"${key}":`);
  }
  return undefined;
}

async function readEnd(file: string): Promise<{ tail: Buffer; modifiedAt: number }> {
  const handle = await open(file);
  try {
    const { size, mtimeMs } = await handle.stat();
    const length = Math.min(size, TAIL_BYTES);
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, size - length);
    return { tail: buffer.subarray(0, bytesRead), modifiedAt: Math.round(mtimeMs) };
  } finally {
    await handle.close();
  }
}

/** `fixedName` is the name that the user has given to the folder of their sessions. */
export async function listClaude(config: string, folder: string, fixedName?: string): Promise<OutsideSession[]> {
  const [files, isHere, running] = await Promise.all([
    sessionFiles(config, folder, fixedName),
    folderMatcher(folder),
    runningInClaude(config),
  ]);
  async function describe(file: string): Promise<OutsideSession[]> {
    const start = await readStart(file);
    if (!start?.first.cwd || !(await isHere(start.first.cwd))) return [];
    const { tail, modifiedAt } = await readEnd(file);
    const id = basename(file, '.jsonl');
    const updatedAt = lastValue(tail, 'timestamp') ?? modifiedAt;
    const branch = lastValue(tail, 'gitBranch') ?? start.first.gitBranch;
    return [
      {
        id,
        title: titleOf(lastValue(tail, 'customTitle') ?? lastValue(tail, 'aiTitle') ?? start.prompt) || 'Untitled',
        folder: start.first.cwd,
        startedAt: start.first.timestamp ?? updatedAt,
        updatedAt,
        branch: branch && branch !== 'HEAD' ? branch : undefined,
        running: running.has(id),
        file,
      },
    ];
  }
  // One file that has gone, or cannot be read, must not hide the others.
  const found = await mapInBatches(files, (file) => describe(file).catch(() => []), FILES_AT_ONCE);
  return newestFirst(found.flat());
}
