// The calls that `gatehouse check --stdin` reads, as actions.
import { z } from 'zod';
import type { Action } from '../../shared/action.ts';
import { expandHome, withForwardSlashes } from '../common/paths.ts';
import { DiskPaths } from '../gate/policy/disk-paths.ts';

const text = z.string().min(1);
const search = z.object({ pattern: z.string(), glob: z.string().optional(), namesOnly: z.boolean().default(false) });
const call = z.union([
  z.object({ shell: z.string(), cwd: z.string().optional() }),
  z.object({ read: z.string(), search: search.optional() }),
  z.object({ write: text, also: z.array(text).default([]) }),
  z.object({ url: text }),
  z.object({ mcp: text }),
]);

export interface Place {
  /** Where relative paths start, and what `{repo}` stands for. */
  folder: string;
  home: string;
  dialect?: 'powershell';
  /** Where a file tool ends up when it is given this path. */
  fileAt: (path: string) => string;
}

/** Throws for a line that is not a call. */
export function actionOf(line: string, { folder, home, dialect, fileAt }: Place): Action {
  const { data } = call.safeParse(JSON.parse(line));
  if (!data) throw new Error('A call is an object with text in one of "shell", "read", "write", "url" or "mcp".');
  const inRepo = (written: string): string => written.replaceAll('{repo}', () => withForwardSlashes(folder));
  const pathOf = (written: string): string => new DiskPaths().resolve(folder, expandHome(inRepo(written), home));
  if ('shell' in data) return { kind: 'shell', command: inRepo(data.shell), cwd: pathOf(data.cwd ?? '.'), dialect };
  if ('read' in data) return { kind: 'read', paths: [fileAt(pathOf(data.read))], search: data.search };
  if ('url' in data) return { kind: 'url', url: data.url };
  if ('write' in data) {
    const paths = [data.write, ...data.also].map((written) => fileAt(pathOf(written)));
    return { kind: 'write', files: paths.map((path) => ({ path, change: 'modify', diff: '' })) };
  }
  const [server = '', ...tool] = data.mcp.replace(/^mcp__/, '').split('__');
  return { kind: 'mcp', server, tool: tool.join('__'), args: '{}' };
}
