import { readdir } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { anchor, expandHome, isWithin, realTarget } from '../../common/paths.ts';
import type { Git } from '../../repos/git.ts';
import { accessAt, type Boundary } from '../../sandbox/boundary.ts';
import { isBuildOutput } from './sensitive-paths.ts';
import { onDisk, sharedEntries, TEMPORARY } from './sandboxed/temporary-folder.ts';
import type { Reach } from './shell/file-use.ts';

const MOST_FILES = 20_000;

/** A path as it was named, and where it leads. */
export interface Target {
  path: string;
  real: string;
}

export interface Places {
  /** The session's folder, as a real path. */
  folder: string;
  home: string;
}

/** With the sandbox on: its boundary, and whether the call sees the disk from inside it. */
export interface Viewpoint {
  boundary?: Boundary;
  contained?: boolean;
}

/** What is on disk around one call. It lives as long as one judgement, so nothing in it goes stale. */
export class WorkspaceFiles {
  readonly folder: string;
  readonly home: string;
  readonly contained: boolean;
  readonly #boundary?: Boundary;
  readonly #git: Pick<Git, 'list'>;
  readonly #listings = new Map<boolean, Promise<string[] | undefined>>();

  constructor({ folder, home }: Places, git: Pick<Git, 'list'>, { boundary, contained = false }: Viewpoint = {}) {
    this.contained = contained;
    this.#boundary = boundary;
    this.folder = folder;
    this.home = home;
    this.#git = git;
  }

  seenFrom(viewpoint: Viewpoint): WorkspaceFiles {
    return new WorkspaceFiles(this, this.#git, viewpoint);
  }

  /** Where on this computer a path lies. Only a contained command's `/tmp` is elsewhere. */
  onDisk(path: string): string {
    return this.contained && this.#boundary ? onDisk(this.#boundary, path) : path;
  }

  async target(cwd: string, named: string): Promise<Target> {
    const path = anchor(cwd, expandHome(named, this.home));
    // A link can lead into `/tmp` too.
    return { path: resolve(path), real: this.onDisk(await realTarget(this.onDisk(path))) };
  }

  inside({ real }: Target): boolean {
    return isWithin(this.folder, real);
  }

  /** True in the sandbox's scratch folder and caches, which hold nothing of the user's. */
  disposable(target: Target): boolean {
    if (!this.#boundary || this.inside(target)) return false;
    const { scratch, caches } = this.#boundary;
    // `/tmp` itself also shows what it shares with this computer, which can be the working folder.
    if (target.path === TEMPORARY && sharedEntries(this.#boundary).length > 0) return false;
    return isWithin(scratch, target.real) || isWithin(caches, target.real);
  }

  /** With the sandbox on, true in this computer's own `/tmp`, but for what the sandbox shares of it. */
  temporary({ real }: Target): boolean {
    return this.#boundary !== undefined && real !== TEMPORARY && onDisk(this.#boundary, real) !== real;
  }

  /** True in the working folder, and in the other folders that the sandbox gives to the session. */
  mayChange(target: Target): boolean {
    if (this.inside(target)) return true;
    if (!this.#boundary || accessAt(this.#boundary, target.real) !== 'write') return false;
    return !this.#boundary.git || !isWithin(this.#boundary.git.common, target.real);
  }

  /** Both spellings, without the session's own folder: where that lies says nothing about the files in it. */
  spellings({ path, real }: Target): string[] {
    return [...new Set([path, real])].map((each) =>
      isWithin(this.folder, each) ? `/./${relative(this.folder, each)}` : each,
    );
  }

  /** The names that the shell would put in a pattern's place. */
  async expand(cwd: string, glob: string): Promise<string[]> {
    let found = [glob.startsWith('/') ? '/' : ''];
    for (const segment of glob.split('/').filter(Boolean)) {
      const matches =
        /(^|[^\\])[*?[]/.test(segment) &&
        picomatch(segment, { noext: true, nobrace: true, nonegate: true, noglobstar: true });
      const next: string[] = [];
      for (const prefix of found) {
        const names = matches
          ? (await this.#namesIn(anchor(cwd, prefix))).filter((name) => matches(name))
          : [segment.replace(/\\(.)/g, '$1')];
        next.push(...names.map((name) => (prefix === '' || prefix === '/' ? prefix + name : `${prefix}/${name}`)));
        if (next.length > MOST_FILES) throw new Error(`${glob} matches too many files.`);
      }
      found = next;
    }
    return found;
  }

  /** The files that a search of a folder in the repository reads, or `undefined` if there are too many to tell. */
  async reached(folder: string, { ignored, hidden, include, exclude }: Reach): Promise<string[] | undefined> {
    const listed = await Promise.all([this.#listing(false), ignored ? this.#listing(true) : []]);
    const under =
      listed[0] && listed[1] && [...listed[0], ...listed[1]].filter((file) => file.startsWith(folder + sep));
    // A folder that is named outright is searched even if git ignores it.
    const files = under?.length ? under : await walk(folder);
    const [included, excluded] = [include, exclude].map((globs) => picomatch(globs.filter(Boolean), { dot: true }));
    return files?.filter((file) => {
      const route = relative(folder, file);
      const name = basename(file);
      const wanted = include.length === 0 || include.some((glob) => glob.includes('/')) || included?.(name);
      return wanted && !route.split(sep).some((part) => excluded?.(part) || (!hidden && part.startsWith('.')));
    });
  }

  /** True when git ignores all of these, and tracks nothing in them. */
  async ignores(paths: string[]): Promise<boolean> {
    const routes = paths.map((path) => relative(this.folder, path));
    const [ignored, tracked] = await Promise.all([
      this.#git.list(
        this.folder,
        [
          '-c',
          'core.quotePath=false',
          'check-ignore',
          '--no-index',
          '--',
          ...routes.flatMap((route) => [route, `${route}/`]),
        ],
        '\n',
      ),
      this.#git.list(this.folder, ['ls-files', '-z', '--', ...routes]),
    ]);
    return tracked?.length === 0 && routes.every((route) => ignored?.includes(route) || ignored?.includes(`${route}/`));
  }

  async #namesIn(folder: string): Promise<string[]> {
    const names = await readdir(this.onDisk(folder)).catch(() => []);
    const shared =
      this.contained && this.#boundary && resolve(folder) === TEMPORARY ? sharedEntries(this.#boundary) : [];
    return [...names, ...shared];
  }

  #listing(ignored: boolean): Promise<string[] | undefined> {
    const listing = this.#listings.get(ignored) ?? this.#list(ignored);
    this.#listings.set(ignored, listing);
    return listing;
  }

  async #list(ignored: boolean): Promise<string[] | undefined> {
    const names = await this.#git.list(this.folder, [
      'ls-files',
      '-z',
      '--others',
      '--exclude-standard',
      ...(ignored ? ['--ignored', '--directory'] : ['--cached']),
    ]);
    if (!names) return undefined;
    const folders = await Promise.all(
      names.filter((name) => name.endsWith('/') && !isBuildOutput(name)).map((name) => walk(join(this.folder, name))),
    );
    if (folders.includes(undefined)) return undefined;
    return [
      ...names.filter((name) => !name.endsWith('/')).map((name) => join(this.folder, name)),
      ...folders.flatMap((files) => files ?? []),
    ];
  }
}

async function walk(root: string): Promise<string[] | undefined> {
  const files: string[] = [];
  const folders: string[] = [root];
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (entry.name !== '.git' && !isBuildOutput(entry.name)) folders.push(join(folder, entry.name));
    }
    if (files.length + folders.length > MOST_FILES) return undefined;
  }
  return files;
}
