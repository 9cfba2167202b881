import { readdir } from 'node:fs/promises';
import type { PlatformPath } from 'node:path';
import picomatch from 'picomatch';
import { expandHome, isWithin, kindOfPath, realTarget } from '../../common/paths.ts';
import type { Git } from '../../repos/git.ts';
import { accessAt, type Boundary } from '../../sandbox/boundary.ts';
import type { Environment } from '../../process/run-program.ts';
import { type AgentFile, AgentFolders, SAVED_OUTPUT } from './agent-files.ts';
import { DiskPaths } from './disk-paths.ts';
import { isInstalled } from './installed.ts';
import { TemporaryFolders } from './scratch.ts';
import { matchesAny } from './shell/pattern-table.ts';
import { isBuildOutput } from './sensitive-paths.ts';
import { locateGit } from '../../repos/git-location.ts';
import { onDisk, sharedEntries, TEMPORARY } from './sandboxed/temporary-folder.ts';
import type { Reach } from './shell/file-use.ts';
import type { DiskView } from './shell/line.ts';

export const MOST_FILES = 20_000;
const MOST_NAMES = 200_000;

/** A path as it was named, and where it leads. */
export interface Target {
  path: string;
  real: string;
  /** With the sandbox off: outside the repository, but in a place that ordinary work uses. */
  ordinary?: 'scratch' | 'temporary-folder' | 'installed';
}

export interface Places {
  /** The session's folder, as a real path. */
  folder: string;
  home: string;
  paths: DiskPaths;
}

export interface WorkspacePlaces extends Omit<Places, 'paths'> {
  platform?: NodeJS.Platform;
  repoPath: string;
  dataFolder: string;
  env: Environment;
}

/** With the sandbox on: its boundary, and whether the call sees the disk from inside it. */
export interface Viewpoint {
  boundary?: Boundary;
  contained?: boolean;
  /** Told of a path that cannot be followed, which is then taken as it is written. Without it, that throws. */
  onFault?: (error: unknown) => void;
}

/** What is on disk around one call. It lives as long as one judgement, so nothing in it goes stale. */
export class WorkspaceFiles {
  readonly folder: string;
  #checkout?: string;
  readonly home: string;
  readonly paths: DiskPaths;
  readonly contained: boolean;
  readonly #places: WorkspacePlaces;
  readonly #boundary?: Boundary;
  readonly #onFault?: (error: unknown) => void;
  readonly #git: Pick<Git, 'list'>;
  readonly #listings = new Map<boolean, Promise<string[] | undefined>>();
  readonly #targets = new Map<string, Promise<Target>>();
  #temporaryFolders?: TemporaryFolders;
  #agentFolders?: AgentFolders;

  constructor(
    places: WorkspacePlaces,
    git: Pick<Git, 'list'>,
    { boundary, contained = false, onFault }: Viewpoint = {},
  ) {
    this.contained = contained;
    this.#boundary = boundary;
    this.#onFault = onFault;
    this.#places = places;
    this.folder = places.folder;
    this.home = places.home;
    this.paths = new DiskPaths(places.platform);
    this.#git = git;
  }

  seenFrom(viewpoint: Viewpoint): WorkspaceFiles {
    return new WorkspaceFiles(this.#places, this.#git, viewpoint);
  }

  /** The same view, in which one path that cannot be followed does not keep the others from being judged. */
  tolerating(onFault: (error: unknown) => void): WorkspaceFiles {
    return this.seenFrom({ boundary: this.#boundary, contained: this.contained, onFault });
  }

  fault(error: unknown): void {
    if (!this.#onFault) throw error;
    this.#onFault(error);
  }

  /** How a line sees the disk. One that leaves the sandbox gets no benefit of the doubt. */
  viewOf(line: string): DiskView | undefined {
    if (this.#boundary && !this.contained) return undefined;
    const onDisk = (path: string): string => this.onDisk(path);
    if (this.paths.windows) return { onDisk, temporary: this.#places.env.TEMP };
    if (/(?<!\$\{?)\bTMPDIR\b/.test(line)) return { onDisk };
    const tmpdir = this.contained ? TEMPORARY : this.#places.env.TMPDIR || undefined;
    return { onDisk, tmpdir, temporary: tmpdir?.replace(/(?<=.)\/$/, '') ?? TEMPORARY };
  }

  /** Where on this computer a path lies. Only a contained command's `/tmp` is elsewhere. */
  onDisk(path: string): string {
    return this.contained && this.#boundary ? onDisk(this.#boundary, path) : path;
  }

  target(cwd: string, named: string): Promise<Target> {
    const path = this.#locate(cwd, named);
    const target = this.#targets.get(path) ?? this.#follow(path);
    this.#targets.set(path, target);
    return target;
  }

  inside({ real }: Target): boolean {
    return this.paths.isWithin(this.folder, real);
  }

  kindOf(path: string): ReturnType<typeof kindOfPath> {
    return this.#isOutOfReach(path) ? Promise.resolve('other') : kindOfPath(path);
  }

  /** The top of the checkout that holds the working folder. */
  get checkout(): string {
    return (this.#checkout ??= locateGit(this.folder)?.top ?? this.folder);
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

  /** True for a scratch file in one of this computer's temporary folders. */
  scratch(target: Target): boolean {
    return !this.contained && !this.inside(target) && this.#temporary().folderOf(target.real) !== undefined;
  }

  /** True for a scratch file that lies directly in the temporary folder, among those of other programs. */
  amongOthers(target: Target): boolean {
    return this.scratch(target) && this.#temporary().isEntry(target.real);
  }

  /** What the file is to an agent, if it is one of those that an agent keeps outside the repository for its own use. */
  agentFile(target: Target): AgentFile | undefined {
    if (this.inside(target)) return undefined;
    const { real } = target;
    const { env, folder, repoPath, home } = this.#places;
    const temporary = this.#temporary().folderOf(real);
    const saved = temporary !== undefined && matchesAny(SAVED_OUTPUT, this.paths.route(temporary, real));
    const agents = (this.#agentFolders ??= new AgentFolders({ ...env, HOME: home }, [folder, repoPath], this.paths));
    // The sandbox hides an agent's whole folder. Anything else that it hides here is the user's choice.
    const hiding = this.#boundary?.regions.findLast(({ path, access }) => access === 'none' && isWithin(path, real));
    if (hiding && hiding.path !== agents.folderOf(real)) return undefined;
    return saved ? 'reference' : agents.kindOf(real);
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
      this.paths.isWithin(this.folder, each) ? `/./${this.paths.route(this.folder, each)}` : each,
    );
  }

  /** The names that the shell would put in a pattern's place. */
  async expand(cwd: string, glob: string, anyCase = false): Promise<string[]> {
    let found = [(this.paths.windows ? /^\/\/?/ : /^\//).exec(glob)?.[0] ?? ''];
    for (const segment of glob.split('/').filter(Boolean)) {
      const matches =
        /(^|[^\\])[*?[]/.test(segment) &&
        picomatch(segment, {
          noext: true,
          nobrace: true,
          nonegate: true,
          noglobstar: true,
          nocase: anyCase,
          dot: anyCase,
        });
      const next: string[] = [];
      for (const prefix of found) {
        const names = matches
          ? (await this.#namesIn(this.#locate(cwd, prefix && `${prefix}/`))).filter((name) => matches(name))
          : [segment.replace(/\\(.)/g, '$1')];
        for (const name of names) next.push(/^\/*$/.test(prefix) ? prefix + name : `${prefix}/${name}`);
        if (next.length > MOST_NAMES) throw new Error(`${glob} matches too many files.`);
      }
      found = next;
    }
    return found;
  }

  /** The files that a search of a folder reads, or `undefined` if there are too many to tell. */
  async reached(folder: string, { ignored, hidden, include, exclude }: Reach): Promise<string[] | undefined> {
    const { path } = this.paths;
    const listed = this.paths.isWithin(this.folder, folder)
      ? await Promise.all([this.#listing(false), ignored ? this.#listing(true) : []])
      : [];
    const under =
      listed[0] && listed[1] && [...listed[0], ...listed[1]].filter((file) => file.startsWith(folder + path.sep));
    // A folder that is named outright is searched even if git ignores it.
    const files = under?.length ? under : await walk(folder, path);
    const included = picomatch(include.filter(Boolean), { dot: true, nocase: true });
    const excluded = picomatch(exclude.filter(Boolean), { dot: true });
    return files?.filter((file) => {
      const route = this.paths.route(folder, file);
      const name = path.basename(file);
      const wanted = include.length === 0 || include.some((glob) => glob.includes('/')) || included(name);
      return wanted && !route.split('/').some((part) => excluded(part) || (!hidden && part.startsWith('.')));
    });
  }

  /** True when git ignores all of these, and tracks nothing in them. */
  async ignores(paths: string[]): Promise<boolean> {
    const routes = paths.map((path) => this.paths.route(this.folder, path));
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

  #locate(cwd: string, named: string): string {
    const { TEMP } = this.#places.env;
    // Git Bash has the user's temporary folder as its `/tmp`.
    const path = this.paths.windows && TEMP ? named.replace(/^\/tmp(?=\/|$)/, () => TEMP) : named;
    return this.paths.locate(cwd, expandHome(path, this.home));
  }

  /** True on a share that the user has not brought the session to, which judging a call must not connect to. */
  #isOutOfReach(path: string): boolean {
    const { paths } = this;
    return (
      paths.isRemote(path) && ![this.folder, this.home].some((own) => paths.isWithin(paths.path.parse(own).root, path))
    );
  }

  async #follow(path: string): Promise<Target> {
    const named = this.paths.path.resolve(path);
    if (this.#isOutOfReach(path)) {
      if (this.paths.isDevice(path)) this.fault(new Error(`${path} can be any file of this computer.`));
      return { path: named, real: named };
    }
    const followed = await realTarget(this.onDisk(path), this.paths.platform).catch((error) => {
      this.fault(error);
      return named;
    });
    // A link can lead into `/tmp` too.
    const target = { path: named, real: this.onDisk(this.paths.usual(followed)) };
    if (this.#boundary || this.inside(target)) return target;
    if (this.scratch(target)) return { ...target, ordinary: 'scratch' };
    if (this.#temporary().isFolder(target.real)) return { ...target, ordinary: 'temporary-folder' };
    return isInstalled(this.home, target.real, this.paths) ? { ...target, ordinary: 'installed' } : target;
  }

  #temporary(): TemporaryFolders {
    const { env, home, folder, repoPath, dataFolder } = this.#places;
    return (this.#temporaryFolders ??= new TemporaryFolders(env, [home, folder, repoPath, dataFolder], this.paths));
  }

  async #namesIn(folder: string): Promise<string[]> {
    if (this.#isOutOfReach(folder)) return [];
    const names = await readdir(this.onDisk(folder)).catch(() => []);
    const shared =
      this.contained && this.#boundary && this.paths.path.resolve(folder) === TEMPORARY
        ? sharedEntries(this.#boundary)
        : [];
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
    const { path } = this.paths;
    const folders = await Promise.all(
      names
        .filter((name) => name.endsWith('/') && !isBuildOutput(name))
        .map((name) => walk(path.join(this.folder, name), path)),
    );
    if (folders.includes(undefined)) return undefined;
    return [
      ...names.filter((name) => !name.endsWith('/')).map((name) => path.join(this.folder, name)),
      ...folders.flatMap((files) => files ?? []),
    ];
  }
}

async function walk(root: string, path: PlatformPath): Promise<string[] | undefined> {
  const files: string[] = [];
  const folders: string[] = [root];
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) files.push(path.join(folder, entry.name));
      else if (entry.name !== '.git' && !isBuildOutput(entry.name)) folders.push(path.join(folder, entry.name));
    }
    if (files.length + folders.length > MOST_FILES) return undefined;
  }
  return files;
}
