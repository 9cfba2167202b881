import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { ProblemError } from '../../shared/problem.ts';
import { inScratchFolder } from '../common/scratch-folder.ts';
import { failedFilter } from './filter-gaps.ts';
import { type Checkout, type Git, LONG_LIMIT_MS, outputOf } from './git.ts';

export const ABSENT = '000000';
export const SUBMODULE = '160000';
const RAW = ['-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=dirty'];
/** Otherwise glibc hands zlib's buffers back to the system after each file, which doubles the time for small ones. */
const KEEP_MEMORY = { MALLOC_TOP_PAD_: String(4 * 2 ** 20) };

/** What a path holds, as git stores it. */
export interface Version {
  mode: string;
  id: string;
}

export interface Change {
  path: string;
  from: Version;
  to: Version;
}

export const isSame = (a: Version, b?: Version): boolean => a.mode === b?.mode && a.id === b.id;

export const nulTerminated = (lines: string[]): string => lines.map((line) => `${line}\0`).join('');

function changesIn(raw: string): Change[] {
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, fromMode = '', toMode = '', fromId = '', toId = '', path = '']) => ({
      path,
      from: { mode: fromMode, id: fromId },
      to: { mode: toMode, id: toId },
    }),
  );
}

export async function changesBetween(git: Git, folder: string, from: string, to: string): Promise<Change[]> {
  return changesIn(outputOf(await git.exec(folder, ['diff-tree', '-r', ...RAW, from, to])));
}

/** An index of a checkout, which need not be the person's own. Filters run, so `requireFilters` comes first. */
export class IndexFile {
  readonly #git: Git;
  readonly #top: string;
  readonly path: string;

  constructor(git: Git, top: string, path: string) {
    this.#git = git;
    this.#top = top;
    this.path = path;
  }

  /** A copy of the checkout's index, with its flags and what it remembers of each file. */
  static async copy(git: Git, { top, own }: Checkout, path: string): Promise<IndexFile> {
    const original = join(own, 'index');
    const stats = await stat(original).catch(() => undefined);
    if (stats) {
      await copyFile(original, path);
      // git reads a file again if it is as new as the index, so the copy must not look newer.
      const seconds = Math.floor(stats.mtimeMs / 1000);
      await utimes(path, seconds, seconds);
    }
    return new IndexFile(git, top, path);
  }

  static scratch<T>(git: Git, checkout: Checkout, task: (index: IndexFile) => Promise<T>): Promise<T> {
    return inScratchFolder(async (folder) => task(await IndexFile.copy(git, checkout, join(folder, 'index'))));
  }

  /** Takes these paths as they are on disk. Without `store`, their ids are worked out and nothing is written. */
  async add(paths: string[], { store }: { store: boolean }): Promise<void> {
    await this.update(['--add', '--remove', '--replace', ...(store ? [] : ['--info-only'])], paths);
  }

  async remove(paths: string[]): Promise<void> {
    await this.update(['--force-remove'], paths);
  }

  async update(flags: string[], paths: string[]): Promise<void> {
    if (paths.length > 0) await this.run(['update-index', ...flags, '-z', '--stdin'], nulTerminated(paths));
  }

  /** Puts back what these paths held before their change. */
  async revert(changes: Change[]): Promise<void> {
    const lines = changes.map(({ path, from }) => `${from.mode} ${from.id}\t${path}`);
    if (lines.length > 0) await this.run(['update-index', '-z', '--index-info'], nulTerminated(lines));
  }

  /** What a commit of this index would change. */
  async changesSince(tree: string): Promise<Change[]> {
    return changesIn(await this.run(['diff-index', '--cached', '--ita-invisible-in-index', ...RAW, tree, '--']));
  }

  async run(args: string[], input?: string): Promise<string> {
    const options = { env: { ...KEEP_MEMORY, GIT_INDEX_FILE: this.path }, input, timeoutMs: LONG_LIMIT_MS };
    const result = await this.#git.exec(this.#top, args, options);
    const failure = failedFilter(result);
    if (failure) throw new ProblemError(failure);
    return outputOf(result);
  }
}
