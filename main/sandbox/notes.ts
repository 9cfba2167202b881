// Reads a command's output for signs of the sandbox, and tells the model what was blocked and how to ask for it.
import { open } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Blocked, hostAndPort, LEAVE_COMMENT } from '../../shared/sandbox.ts';
import { isWithin, realPathOrSelf } from '../common/paths.ts';
import { accessAt, type Boundary, exists } from './boundary.ts';
import type { TakenBack } from './guard/take-back.ts';

const READ_BYTES = 64 * 1024;
const LONGEST_LINE = 2000;
const MOST_NAMED = 5;

const CANNOT_WRITE =
  process.platform === 'darwin'
    ? /operation not permitted|EPERM/i
    : /read-only file ?system|EROFS|resource busy|EBUSY/i;
const CANNOT_READ = /permission denied|EACCES|no such file|ENOENT/i;

/** Failures that name no path. They count only when the command has failed. */
const FAILURES: [signs: RegExp[], explanation: string][] = [
  [
    [/could not (write|lock|commit) config file|unable to write upstream branch configuration/i],
    "Git's config is read-only in the sandbox.",
  ],
  [
    [/operation not permitted|EPERM/i, /sock|listen|connect|\.pipe\b|multiprocessing|d-?bus|daemon/i],
    'Unix sockets are blocked in the sandbox, even private ones. TCP on localhost works.',
  ],
  [
    [/network is unreachable|ENETUNREACH|failure in name resolution|EAI_AGAIN|could not resolve host/i],
    'The sandbox has no direct network. Only programs that use HTTPS_PROXY can connect.',
  ],
  [[/no new privileges|effective uid is not 0|sudo\.conf is owned by/i], 'No program gains privileges in the sandbox.'],
];

export interface Ran {
  output: string;
  failed: boolean;
  cwd: string;
  boundary: Boundary;
  /** The protected paths and those of deny rules, as they were for this command. */
  readOnly: string[];
  unreadable: string[];
  refusedHosts: (Blocked & { kind: 'host' })[];
  takenBack: TakenBack[];
}

/** The start and the end of a command's output. */
export async function outputIn(log: string): Promise<string> {
  const file = await open(log).catch(() => undefined);
  if (!file) return '';
  try {
    const { size } = await file.stat();
    const starts = size > READ_BYTES ? [0, Math.max(READ_BYTES, size - READ_BYTES)] : [0];
    const parts = await Promise.all(starts.map((start) => file.read(Buffer.alloc(READ_BYTES), 0, READ_BYTES, start)));
    return stripVTControlCharacters(
      parts.map(({ buffer, bytesRead }) => buffer.toString('utf8', 0, bytesRead)).join(''),
    );
  } finally {
    await file.close();
  }
}

/** The paths that an error line may be about, the likeliest first: quoted ones, then its fields from the right. */
function pathsIn(line: string, cwd: string): string[] {
  const quoted = [...line.matchAll(/(?<!\w)['"‘`]([^'"’`]+)['"’`]/g)].map(([, path = '']) => path);
  const fields = line
    .split(': ')
    .slice(1, -1)
    .reverse()
    .map((field) => /(?<=^|\s)[/.].*/.exec(field)?.[0] ?? field);
  const bare = line.match(/(?<=\s)\/[^\s:]+/g) ?? [];
  return [...quoted.reverse(), ...fields, ...bare].map((path) => resolve(cwd, path));
}

/** The folder to offer for a write. Never home or one above it, where start-up files would be open to commands. */
function folderToOffer(path: string, line: string, boundary: Boundary): string | undefined {
  let missing = path;
  while (!exists(dirname(missing))) missing = dirname(missing);
  const parent = realPathOrSelf(dirname(missing));
  const isFolder = missing !== path || /mkdir|create directory/i.test(line);
  const folder = !isWithin(parent, boundary.home) ? parent : isFolder ? missing : undefined;
  return folder !== undefined && accessAt(boundary, folder) === 'read' ? folder : undefined;
}

function explainLine(line: string, ran: Ran): { text: string; folder?: string } | undefined {
  const { boundary, readOnly, unreadable, cwd } = ran;
  const writing = CANNOT_WRITE.test(line);
  if (!writing && !CANNOT_READ.test(line)) return undefined;
  for (const path of pathsIn(line, cwd)) {
    const under = (paths: string[]): boolean => paths.some((each) => isWithin(each, path));
    const access = accessAt(boundary, realPathOrSelf(path));
    if (under(unreadable)) return { text: `${path} is hidden by one of the user's deny rules.` };
    if (access === 'none' && exists(path)) return { text: `${path} is hidden from commands.` };
    if (writing && under(readOnly)) return { text: `${path} is read-only: it is protected, or under a deny rule.` };
    if (writing && access !== 'write')
      return { text: `Writing to ${path} is not allowed.`, folder: folderToOffer(path, line, boundary) };
  }
  return undefined;
}

/** What to add to a command's output, and what its row can offer to allow. */
export function explain(ran: Ran): { note: string; blocked: Blocked[] } {
  const { output, failed, refusedHosts, takenBack } = ran;
  const lines = [...new Set(output.split('\n'))].filter((line) => line.length < LONGEST_LINE);
  const aboutPaths = lines.flatMap((line) => explainLine(line, ran) ?? []).slice(0, MOST_NAMED);
  const findings = new Set([
    ...refusedHosts.map((refused) => `The connection to ${hostAndPort(refused)} was not allowed.`),
    ...aboutPaths.map(({ text }) => text),
    ...FAILURES.filter(([signs]) => failed && signs.every((sign) => sign.test(output))).map(([, text]) => text),
    ...takenBack.map(({ path }) => `${path} was taken back, because it could run code outside the sandbox.`),
  ]);
  if (findings.size === 0) return { note: '', blocked: [] };
  const folders = new Set(aboutPaths.flatMap(({ folder }) => folder ?? []));
  return {
    note: [
      "Gatehouse's sandbox blocked part of this command. Whatever it did before that has happened.",
      ...[...findings].map((text) => `- ${text}`),
      `If the task needs it, ask the user: send only the part that failed, with "${LEAVE_COMMENT} <reason>" as its first line.`,
    ].join('\n'),
    blocked: [...refusedHosts, ...[...folders].map((path): Blocked => ({ kind: 'folder', path }))],
  };
}
