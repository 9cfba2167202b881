// States of a working tree, kept in a git folder of our own. It borrows the repository's objects, so an unchanged file
// costs nothing, but has its own index and configuration: nothing of the user's is written, and nothing of it runs.
import { lstat, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, posix, relative, resolve } from 'node:path';
import {
  type ChangedFile,
  type FileDiff,
  MAX_CHECKPOINT_FILE_BYTES,
  MAX_DIFF_FILE_BYTES,
  type Range,
} from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isWithin } from '../common/paths.ts';
import type { ProgramResult } from '../process/run-program.ts';
import { type Git, outputOf, split } from './git.ts';

/** These outrank the repository's own attributes, so that files are stored and restored byte for byte. */
const VERBATIM = '* -text -eol -filter -ident -working-tree-encoding !diff\n';
const LIMIT_MS = 120_000;
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];
const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS: Record<string, string> = {
  100644: 'a file',
  100755: 'an executable',
  120000: 'a link',
  160000: 'a submodule',
};

const literally = (path: string): string => `:(literal)${path}`;

export class Snapshots {
  readonly #git: Git;
  readonly #own: string;
  readonly #top: string;
  readonly #excludeFile: string;
  readonly #dataFolder: string;

  /** Nothing where `folder` is not in a git repository. */
  static async open(git: Git, folder: string, own: string, dataFolder: string): Promise<Snapshots | undefined> {
    const asked = ['--show-toplevel', '--show-object-format', '--git-path', 'objects', '--git-path', 'info/exclude'];
    const [top, format, objects = '', exclude = ''] = (await git.list(folder, ['rev-parse', ...asked], '\n')) ?? [];
    if (!top) return undefined;
    await mkdir(join(own, 'info'), { recursive: true });
    outputOf(await git.exec(own, ['init', '--bare', '--quiet', '--template=', `--object-format=${format}`]));
    await writeFile(join(own, 'info', 'attributes'), VERBATIM);
    await writeFile(join(own, 'objects', 'info', 'alternates'), `${resolve(folder, objects)}\n`);
    return new Snapshots(git, own, resolve(top), resolve(folder, exclude), dataFolder);
  }

  private constructor(git: Git, own: string, top: string, excludeFile: string, dataFolder: string) {
    this.#git = git;
    this.#own = own;
    this.#top = top;
    this.#excludeFile = excludeFile;
    this.#dataFolder = dataFolder;
  }

  /** Stores the working tree as it is. Ignored files are left out, unless the repository tracks them or they are in `also`. */
  take(also: string[] = []): Promise<string> {
    // The index can name a borrowed object that has gone. Without the index, every file is read again.
    return this.#take(also).catch(async (error) => {
      if (!(error instanceof ProblemError)) throw error;
      await rm(join(this.#own, 'index'), { force: true });
      return this.#take(also);
    });
  }

  async #take(also: string[]): Promise<string> {
    await rm(join(this.#own, 'index.lock'), { force: true });
    await writeFile(join(this.#own, 'info', 'exclude'), await readFile(this.#excludeFile).catch(() => ''));
    const [changed, tracked = []] = await Promise.all([
      this.#run(['ls-files', '-z', '--others', '--modified', '--exclude-standard']).then(split),
      this.#git.list(this.#top, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
    ]);
    const huge = await this.#sized(changed, (bytes) => bytes > MAX_CHECKPOINT_FILE_BYTES);
    const ours = isWithin(this.#top, this.#dataFolder) ? [relative(this.#top, this.#dataFolder)] : [];
    if (changed.length > 0) {
      await this.#forgetNestedRepositories();
      await this.#add(['.', ...[...huge, ...ours].map((path) => `:(exclude,literal)${path}`)]);
    }
    const forced = await this.#sized([...tracked, ...also], (bytes) => bytes <= MAX_CHECKPOINT_FILE_BYTES);
    if (forced.length > 0) await this.#add(forced.map(literally), '--force');
    return (await this.#run(['write-tree'])).trim();
  }

  async compare({ from, to }: Range): Promise<ChangedFile[]> {
    if (from === to) return [];
    const fields = (await this.#diffTree(['-z', '--raw', '--numstat', from, to])).split('\0').values();
    const next = (): string => fields.next().value ?? '';
    const files: ChangedFile[] = [];
    let field = next();
    for (; field.startsWith(':'); field = next()) {
      const change = CHANGES[field.split(' ')[4]?.[0] ?? ''] ?? 'modified';
      files.push({ change, oldPath: change === 'renamed' ? next() : undefined, path: next() });
    }
    for (const file of files) {
      const [added, removed] = field.split('\t').map(Number);
      if (added !== undefined && removed !== undefined && added >= 0) file.lines = { added, removed };
      // A rename's counts are followed by its two names.
      for (let skipped = 0; skipped < (file.oldPath ? 3 : 1); skipped++) field = next();
    }
    return files;
  }

  async diff({ from, to }: Range, { path, oldPath = path }: Pick<ChangedFile, 'path' | 'oldPath'>): Promise<FileDiff> {
    const patch = await this.#diffTree(['--patch', from, to, '--', literally(oldPath), literally(path)]);
    const start = patch.search(/^@@/m);
    const header = start < 0 ? patch : patch.slice(0, start);
    const hunks = start < 0 ? '' : patch.slice(start).replace(/\n$/, '');
    if (/^Binary files /m.test(header)) {
      const sizes = await Promise.all(
        [`${from}:${oldPath}`, `${to}:${path}`].map((name) => this.#exec(['cat-file', '-s', name])),
      );
      const bytes = sizes.filter(({ code }) => code === 0).map(({ stdout }) => Number(stdout));
      const what = bytes.some((size) => size > MAX_DIFF_FILE_BYTES)
        ? `Over ${MAX_DIFF_FILE_BYTES / 2 ** 20} MiB, so not compared`
        : 'A binary file';
      return { hunks, note: `${what}: ${bytes.map((size) => size.toLocaleString('en-US')).join(' → ')} bytes.` };
    }
    const [, was = '', is = ''] = /^old mode (\d+)\nnew mode (\d+)/m.exec(header) ?? [];
    if (was) return { hunks, note: `It was ${KINDS[was]}, and is ${KINDS[is]}.` };
    return {
      hunks,
      note: hunks ? undefined : oldPath === path ? 'An empty file.' : 'Renamed, and otherwise the same.',
    };
  }

  /** The state that a restore to `target` would replace, with any ignored file that is in its way. */
  async takeBefore(target: string): Promise<string> {
    if ((await this.#exec(['rev-list', '--objects', '--quiet', target])).code !== 0)
      throw new ProblemError({
        message: 'git has since discarded some of what this checkpoint needs.',
        hint: 'Choose a later one.',
      });
    const plain = await this.take();
    const returning = await this.#names({ from: plain, to: target }, 'A');
    return returning.length > 0 ? this.take(returning) : plain;
  }

  /** `from` must be the latest snapshot. A file that is ignored afterwards is never deleted. */
  async restore(range: Range): Promise<void> {
    const rules = (await this.#names(range, 'AMDT')).filter((path) => posix.basename(path) === '.gitignore');
    if (rules.length > 0)
      await this.#run(
        ['restore', `--source=${range.to}`, '--staged', '--worktree', ...FROM_INPUT],
        rules.map(literally).join('\0'),
      );
    const ignored = new Set(split(await this.#run(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'])));
    const spared = (await this.#names(range, 'D')).filter((path) => ignored.has(path));
    await this.#run(['update-index', '--force-remove', '-z', '--stdin'], spared.map((path) => `${path}\0`).join(''));
    await this.#run(['read-tree', '--reset', '-u', '--no-recurse-submodules', range.to]);
  }

  async #names({ from, to }: Range, kinds: string): Promise<string[]> {
    return split(
      await this.#run(['diff-tree', '-r', '-z', '--name-only', '--no-renames', `--diff-filter=${kinds}`, from, to]),
    );
  }

  #diffTree(args: string[]): Promise<string> {
    return this.#run(['-c', `core.bigFileThreshold=${MAX_DIFF_FILE_BYTES}`, 'diff-tree', '-r', '-M', ...args]);
  }

  async #sized(paths: string[], wanted: (bytes: number) => boolean): Promise<string[]> {
    const found = await Promise.all(paths.map((path) => lstat(join(this.#top, path)).catch(() => undefined)));
    return paths.filter((_, index) => found[index] && !found[index].isDirectory() && wanted(found[index].size));
  }

  /** `git add` runs `git status`, and so the filters, in each one that is in the index. It adds the others unopened. */
  async #forgetNestedRepositories(): Promise<void> {
    const entries = await this.#run(['ls-files', '-z', '--stage']);
    const paths = [...entries.matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g)].map(([, path]) => `${path}\0`);
    if (paths.length > 0) await this.#run(['update-index', '--force-remove', '-z', '--stdin'], paths.join(''));
  }

  /** Exit code 1 is a file that cannot be read, or a nested repository without commits. The rest is still stored. */
  async #add(pathspecs: string[], ...flags: string[]): Promise<void> {
    const result = await this.#exec(['add', '--all', '--ignore-errors', ...flags, ...FROM_INPUT], pathspecs.join('\0'));
    if (result.code !== 1) outputOf(result);
  }

  async #run(args: string[], input?: string): Promise<string> {
    return outputOf(await this.#exec(args, input));
  }

  #exec(args: string[], input?: string): Promise<ProgramResult> {
    const env = { GIT_DIR: this.#own, GIT_WORK_TREE: this.#top };
    return this.#git.exec(this.#top, args, { env, input, timeoutMs: LIMIT_MS });
  }
}
