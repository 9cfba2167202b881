// Which sessions a live process has open. A CLI that was killed leaves its marks behind, so a mark alone proves nothing.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { mapInBatches } from '../../common/batches.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { parseJson } from './json-lines.ts';

const LSOF_LIMIT_MS = 10_000;
/** Among the fields of /proc/PID/stat that follow the program's name. */
const START_TIME_FIELD = 19;

const claudeProcess = z.object({
  pid: z.int().positive(),
  sessionId: z.string(),
  procStart: z.string().optional().catch(undefined),
});

const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

async function filesIn(folder: string, name: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((each) => name.test(each)).map((each) => join(folder, each));
}

/** On Linux the start time tells the process from a later one with the same pid. */
async function isAlive(pid: number, startTime: string | undefined): Promise<boolean> {
  if (process.platform === 'linux') {
    const fields = (await textOf(`/proc/${pid}/stat`)).split(') ').at(-1)?.split(' ') ?? [];
    const started = fields[START_TIME_FIELD];
    return started !== undefined && fields[0] !== 'Z' && started === (startTime ?? started);
  }
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Each Claude Code process keeps a file that names its session. */
export async function runningInClaude(config: string): Promise<Set<string>> {
  const ids = await mapInBatches(await filesIn(join(config, 'sessions'), /^\d+\.json$/), async (file) => {
    const found = claudeProcess.safeParse(parseJson(await textOf(file))).data;
    return found && (await isAlive(found.pid, found.procStart)) ? [found.sessionId] : [];
  });
  return new Set(ids.flat());
}

/** Copilot keeps a file in a session's folder for each process that has it open. */
export async function isHeldInCopilot(folder: string): Promise<boolean> {
  const files = await filesIn(folder, /^inuse\.[1-9]\d*\.lock$/);
  const alive = await Promise.all(files.map((file) => isAlive(Number(basename(file).split('.')[1]), undefined)));
  return alive.includes(true);
}

/** Trying a lock would be simpler, but could make Codex's own attempt fail. */
async function lockedAmong(files: string[], { spawner, env }: AgentEnvironment): Promise<string[]> {
  if (files.length === 0 || process.platform === 'win32') return files;
  if (process.platform === 'linux') {
    const locks = (await textOf('/proc/locks')).matchAll(/^\d+: FLOCK .* \w+:\w+:(\d+) /gm);
    const inodes = new Set([...locks].map(([, inode]) => inode));
    const held = await mapInBatches(files, async (file) => {
      const stats = await stat(file, { bigint: true }).catch(() => undefined);
      return stats && inodes.has(String(stats.ino)) ? [file] : [];
    });
    return held.flat();
  }
  const open = await spawner
    .run('/usr/sbin/lsof', ['-Fn', '--', ...files], { env, timeoutMs: LSOF_LIMIT_MS })
    .catch(() => undefined);
  return files.filter((file) => open?.stdout.includes(basename(file)) ?? true);
}

/** Codex locks a file for each thread that it writes. Where the lock cannot be seen, the file counts as locked. */
export async function runningInCodex(home: string, environment: AgentEnvironment): Promise<Set<string>> {
  const files = await filesIn(join(home, 'thread-writer-locks'), /^[\w-]+\.lock$/);
  return new Set((await lockedAmong(files, environment)).map((file) => basename(file, '.lock')));
}
