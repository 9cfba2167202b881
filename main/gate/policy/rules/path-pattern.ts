import { posix } from 'node:path';
import picomatch from 'picomatch';
import { expandHome, isWithin, realPathOrSelf, withForwardSlashes } from '../../../common/paths.ts';
import { type DiskPaths, folded } from '../disk-paths.ts';

const WILD = /(^|[^\\])[*?[{]/;
const unescaped = (text: string): string => text.replace(/\\(.)/g, '$1');

const isSystemFolder = (path: string): boolean => /^(\/usr|\/private)?\/[^/]+$/.test(path);

/** The keys under which a pattern that matches this path can be filed. */
export const keysOfPath = (path: string, paths: DiskPaths): string[] => [
  '',
  ...folded(paths.fromRoot(path))
    .split('/')
    .flatMap((name) => [name, `*.${name.split('.').at(-1)}`]),
];

/** With forward slashes, and on Windows with a drive as `C:/`, however it was written. */
function usualSpelling(written: string, { windows }: DiskPaths): string {
  if (/^[A-Za-z]:\\/.test(written)) return written.replaceAll('\\', '/');
  if (!windows) return written;
  return written
    .replace(/\\(?![[\]{}])/g, '/')
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^(?:\/\/[?.]\/|\/\/?)([a-z]):\/?|^\/\/([a-z])(?:\/|$)/i, '$1$2:/');
}

/** The folders on the disk that the start of a pattern names: as it is written, and after links. */
function onDiskAt(fixed: string, home: string, paths: DiskPaths): string[] {
  const named = expandHome(fixed, home);
  // On Windows, `//` alone stands for every drive and share, and `//host` for every share of that host.
  if (paths.windows && /^\/\/?([^/]{2,}\/?)?$/.test(named)) return [named.replace(/^\/+/, '/')];
  const absolute = paths.resolve(home, paths.windows ? named : named.replace(/^\/\//, '/'));
  if (paths.isRemote(absolute)) return [absolute];
  return [...new Set([absolute, paths.behindSystemLink(absolute), paths.usual(realPathOrSelf(absolute))])];
}

/**
 * The pattern of a `Read(…)` or `Edit(…)` rule, read as in .gitignore: `//` starts at the root of the disk, `~/` at
 * home, anything else in the repository, and a bare name matches at any depth. A folder takes in all that is in it.
 */
export class PathPattern {
  readonly exact: boolean;
  /** Something that every matching path has among its `keysOfPath`. */
  readonly key: string;
  /** The file's name, if the pattern spells it out. */
  readonly fileName?: string;
  readonly #bases: (folder: string) => string[];
  readonly #rest?: (route: string) => boolean;
  readonly #paths: DiskPaths;
  readonly #ignoresCase: boolean;
  readonly #takesAll: boolean;
  readonly #inRepository: boolean;

  /** A `strict` pattern forbids, so where it can be read in two ways it matches both. */
  constructor(written: string, home: string, strict: boolean, paths: DiskPaths) {
    this.#paths = paths;
    this.#ignoresCase = strict || paths.ignoresCase;
    const pattern = usualSpelling(written, paths).replace(/(?<=[^/])\/$/, '/**');
    const segments = (pattern.includes('/') || /^(\.{1,2}|~)$/.test(pattern) ? pattern : `**/${pattern}`).split('/');
    const wild = segments.findIndex((segment) => WILD.test(segment));
    const fixed = unescaped(
      segments.slice(0, wild < 0 ? undefined : wild).join('/') + (/^(\/|[A-Za-z]:\/)/.test(pattern) ? '/' : ''),
    );
    const rest = (wild < 0 ? [] : segments.slice(wild)).map((name) =>
      this.#ignoresCase ? name.normalize('NFC') : name,
    );
    const onDisk =
      /^(\/\/|~(\/|$)|\$HOME\b|[A-Za-z]:\/)/.test(pattern) ||
      pattern.startsWith(`${withForwardSlashes(home, paths.platform)}/`);
    const absolutes = onDisk || (strict && pattern.startsWith('/')) ? onDiskAt(fixed, home, paths) : [];
    const anywhere = strict && segments[0] === '**';
    this.#bases = (folder) => (onDisk ? absolutes : anywhere ? ['/'] : [paths.path.join(folder, fixed), ...absolutes]);
    this.#rest =
      rest.length > 0
        ? picomatch([rest.join('/'), `${rest.join('/')}/**`], {
            dot: true,
            nocase: this.#ignoresCase,
            windows: false,
            noext: true,
            nonegate: true,
          })
        : undefined;
    this.#inRepository = !onDisk;
    this.#takesAll = /^(\*\*?(\/\*\*)?)?$/.test(rest.join('/'));
    this.exact = !WILD.test(pattern);
    const last = segments.at(-1) ?? '';
    this.fileName = WILD.test(last) ? undefined : unescaped(last);
    const ending = /^\*(?:\.\w+)*\.(\w+)$/.exec(last)?.[1];
    const named = ending
      ? `*.${ending}`
      : segments.findLast((segment) => !WILD.test(segment) && !/^(\.*|~|\$HOME|.:)$/.test(segment));
    // A link on the way changes the names in the real path.
    this.key = absolutes.length > 1 || !named || segments.includes('..') ? '' : folded(unescaped(named));
  }

  matches(path: string, folder: string): boolean {
    const to = this.#comparable(path);
    return this.#bases(folder).some((base) => {
      const from = this.#comparable(base);
      return isWithin(from, to, 'linux') && (this.#rest?.(posix.relative(from, to)) ?? true);
    });
  }

  /** Where its matches lie: paths that match with all that is in them, or folders to search. */
  extent(folder: string): { whole: string[]; searched: string[] } {
    // A pattern that can match anywhere on the disk is sought in the working folder.
    const all = this.#bases(folder).map((base) => (posix.dirname(base) === base ? folder : base));
    // `/bin/**` is the repository's. Hiding the system's folder of that name as well would break every command.
    const bases = all.filter((base, index) => index === 0 || !this.#inRepository || !isSystemFolder(base));
    return this.#takesAll ? { whole: bases, searched: [] } : { whole: [], searched: bases };
  }

  /** Whether it names this very file. */
  names(path: string, folder: string): boolean {
    return this.exact && this.spellsOut(path) && this.matches(path, folder);
  }

  /** Whether it ends in this file's name. */
  spellsOut(path: string): boolean {
    const name = this.#paths.path.basename(path);
    return this.#paths.ignoresCase ? folded(this.fileName ?? '') === folded(name) : this.fileName === name;
  }

  /** Whether it is anchored at something inside this folder. */
  liesUnder(path: string, folder: string): boolean {
    return this.#bases(folder).some(
      (base) => base !== folder && isWithin(this.#comparable(path), this.#comparable(base), 'linux'),
    );
  }

  #comparable(path: string): string {
    const fromRoot = this.#paths.fromRoot(path);
    return this.#ignoresCase ? folded(fromRoot) : fromRoot;
  }
}
