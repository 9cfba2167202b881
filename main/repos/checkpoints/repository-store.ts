import { createHash } from 'node:crypto';
import { join, relative, resolve } from 'node:path';
import { isWithin, kindOfPath, realPathOrSelf, withForwardSlashes } from '../../common/paths.ts';
import { ReadWriteLock } from '../../common/read-write-lock.ts';
import type { Git } from '../git.ts';
import { linkedCheckouts } from '../linked-checkouts.ts';
import { LargeFiles } from './large-files.ts';
import { ObjectStore } from './object-store.ts';
import { WorkingTree } from './working-tree.ts';

export const TREES_FOLDER = 'trees';
const RECENT_SNAPSHOTS = 20;

const keyOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

const exists = async (path: string): Promise<boolean> => (await kindOfPath(path)) !== 'missing';

/** One checkout, with all that its snapshots need. */
export interface Checkout {
  repository: RepositoryStore;
  tree: WorkingTree;
  large: LargeFiles;
}

/** The snapshots of one repository, which all of its sessions and worktrees share. */
export class RepositoryStore {
  readonly key: string;
  readonly objects: ObjectStore;
  /** Held exclusively while objects are removed. */
  readonly lock = new ReadWriteLock();
  /** Snapshots that no checkpoint names, and that the window may still be showing. */
  recent: string[] = [];
  /** The sessions that have it open. */
  readonly users = new Set<string>();
  created?: Promise<void>;

  constructor(git: Git, root: string, key: string) {
    this.key = key;
    this.objects = new ObjectStore(git, join(root, key));
  }

  shown(id: string): string {
    this.recent = [...this.recent.filter((other) => other !== id), id].slice(-RECENT_SNAPSHOTS);
    return id;
  }
}

export class RepositoryStores {
  readonly root: string;
  readonly #git: Git;
  readonly #dataFolder: string;
  readonly #stores = new Map<string, RepositoryStore>();
  readonly #checkouts = new Map<string, Checkout>();

  constructor(git: Git, dataFolder: string) {
    this.#git = git;
    this.#dataFolder = dataFolder;
    this.root = join(dataFolder, 'checkpoints', 'repositories');
  }

  get(key: string): RepositoryStore {
    const store = this.#stores.get(key) ?? new RepositoryStore(this.#git, this.root, key);
    this.#stores.set(key, store);
    return store;
  }

  /** For a store whose folder has been removed. The next session in its repository makes it again. */
  close(repository: RepositoryStore): void {
    repository.created = undefined;
    for (const [top, checkout] of this.#checkouts) if (checkout.repository === repository) this.#checkouts.delete(top);
  }

  /** Nothing where `folder` is not in a git repository. */
  async open(folder: string, sessionId: string): Promise<Checkout | undefined> {
    const git = this.#git;
    const asked = ['rev-parse', '--show-toplevel', '--show-object-format', '--git-common-dir'];
    const [printedTop, format = '', printedCommon = ''] = (await git.list(folder, asked, '\n')) ?? [];
    // `topLevel` fails with git's reason for a repository that git refuses.
    if (!printedTop) return git.topLevel(folder).then(() => undefined);
    const top = resolve(printedTop);
    const common = realPathOrSelf(resolve(folder, printedCommon));
    const repository = this.get(keyOf(`${format} ${common}`));
    const { objects: store, lock, users } = repository;
    users.add(sessionId);
    repository.created ??= lock.exclusive(() => store.create(format, join(common, 'objects')));
    await repository.created.catch((error) => {
      repository.created = undefined;
      throw error;
    });
    const ownExcludes = await git.value(top, ['config', '--local', '--path', 'core.excludesFile']);
    const excludeFiles = [join(common, 'info', 'exclude'), ...(ownExcludes ? [resolve(top, ownExcludes)] : [])];

    const known = this.#checkouts.get(top);
    if (known?.repository === repository) return known;
    const lfsFolder = join(common, 'lfs', 'objects');
    const large = new LargeFiles(store, lfsFolder, format === 'sha256' ? 64 : 40);
    const tree = new WorkingTree({
      git,
      store,
      large,
      top,
      folder: join(store.folder, TREES_FOLDER, keyOf(top)),
      dataFolder: this.#dataFolder,
      usesLfs: () => exists(lfsFolder),
      async excludes() {
        const present = await Promise.all(excludeFiles.map(exists));
        const files = excludeFiles.filter((_, index) => present[index]);
        // A worktree inside this checkout, as Claude Code makes them, has snapshots of its own.
        const nested = (await linkedCheckouts(common)).filter((path) => path !== top && isWithin(top, path));
        const routes = nested.map((path) => withForwardSlashes(relative(top, path)).replace(/[\\*?[]/g, '\\$&'));
        return [
          '--exclude-standard',
          ...files.map((file) => `--exclude-from=${file}`),
          ...routes.map((route) => `--exclude=/${route}/`),
        ];
      },
    });
    const checkout = { repository, tree, large };
    this.#checkouts.set(top, checkout);
    return checkout;
  }
}
