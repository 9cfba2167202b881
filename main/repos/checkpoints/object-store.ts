// A git folder of our own for one repository's snapshots. It borrows the repository's objects, so an unchanged file costs
// nothing, but has its own configuration: nothing of the user's is written, and nothing of it runs.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_DIFF_FILE_BYTES } from '../../../shared/changes.ts';
import type { ProgramResult } from '../../process/run-program.ts';
import { type Git, LONG_LIMIT_MS, outputOf, split } from '../git.ts';

/** These outrank the repository's own attributes, so that files are stored and restored byte for byte. */
const VERBATIM = '* -text -eol -filter -ident -working-tree-encoding !diff\n';
/** These outrank the user's global configuration, which could have git overlook a change. */
const CONFIG: [string, string][] = [
  ['core.ignoreStat', 'false'],
  ['core.trustctime', 'true'],
  ['core.checkStat', 'default'],
  ['core.sparseCheckout', 'false'],
  ['core.splitIndex', 'false'],
  ['core.untrackedCache', 'false'],
  ['index.version', '4'],
];

export interface StoreCall {
  input?: string;
  /** The working tree, for a command that looks at files. */
  top?: string;
  index?: string;
}

/** Input and output have one character for each byte. */
export class ObjectStore {
  readonly folder: string;
  readonly #git: Git;
  readonly #alsoRead?: string;

  constructor(git: Git, folder: string, alsoRead?: string) {
    this.#git = git;
    this.folder = folder;
    this.#alsoRead = alsoRead;
  }

  async create(format: string, borrowedObjects: string): Promise<void> {
    await mkdir(join(this.folder, 'info'), { recursive: true });
    const init = ['init', '--bare', '--quiet', '--template=', `--object-format=${format}`];
    outputOf(await this.#git.exec(this.folder, init));
    await writeFile(join(this.folder, 'info', 'attributes'), VERBATIM);
    await writeFile(join(this.folder, 'objects', 'info', 'alternates'), `${borrowedObjects}\n`);
    await rm(join(this.folder, 'scratch'), { recursive: true, force: true });
  }

  /** The repository's own git, which keeps the objects that it writes here. */
  collecting(git: Git): Git {
    return git.with({ GIT_OBJECT_DIRECTORY: join(this.folder, 'objects') });
  }

  /** The same store, which also reads another one's objects. No snapshot may be taken through it. */
  alsoReading(folder: string): ObjectStore {
    return existsSync(folder) ? new ObjectStore(this.#git, this.folder, join(folder, 'objects')) : this;
  }

  async run(args: string[], call: StoreCall = {}): Promise<string> {
    const result = await this.exec(args, call);
    return outputOf({ ...result, stderr: Buffer.from(result.stderr, 'latin1').toString() });
  }

  async line(args: string[], call?: StoreCall): Promise<string> {
    return (await this.run(args, call)).trim();
  }

  async list(args: string[], call?: StoreCall): Promise<string[]> {
    return split(await this.run(args, call));
  }

  exec(args: string[], { input, top, index }: StoreCall = {}): Promise<ProgramResult> {
    const env = {
      GIT_DIR: this.folder,
      ...(top && { GIT_WORK_TREE: top }),
      ...(index && { GIT_INDEX_FILE: index }),
      ...(this.#alsoRead && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(this.#alsoRead) }),
    };
    const config: [string, string][] =
      args[0] === 'diff-tree' ? [['core.bigFileThreshold', `${MAX_DIFF_FILE_BYTES}`]] : CONFIG;
    return this.#git.exec(
      top ?? this.folder,
      args,
      { env, input, encoding: 'latin1', timeoutMs: LONG_LIMIT_MS },
      config,
    );
  }

  /** Those of these objects that neither we nor the repository have any more. */
  async missing(ids: string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const answers = await this.run(['cat-file', '--batch-check=%(objectname)'], { input: `${ids.join('\n')}\n` });
    return new Set(answers.match(/^\w+(?= missing$)/gm));
  }

  async inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    await mkdir(join(this.folder, 'scratch'), { recursive: true });
    const folder = await mkdtemp(join(this.folder, 'scratch', 'work-'));
    try {
      return await work(folder);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Writes each blob into the scratch folder, as a plain file named by its id. */
  async extract(ids: Iterable<string>, scratch: string): Promise<void> {
    const input = [...new Set(ids)].map((id) => `100644 ${id}\t${id}\0`).join('');
    if (!input) return;
    const call = { top: scratch, index: join(scratch, 'index') };
    await this.run(['update-index', '-z', '--index-info'], { ...call, input });
    await this.run(['checkout-index', '--all', '--force'], call);
  }
}
