import { basename, dirname, join, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { expandHome, isWithin, realPathOrSelf, withForwardSlashes } from '../../../common/paths.ts';

const WILD = /(^|[^\\])[*?[{]/;
const unescaped = (text: string): string => text.replace(/\\(.)/g, '$1');

const isSystemFolder = (path: string): boolean => /^(\/usr|\/private)?\/[^/]+$/.test(path);

/** The keys under which a pattern that matches this path can be filed. */
export const keysOfPath = (path: string): string[] => [
  '',
  ...withForwardSlashes(path)
    .toLowerCase()
    .split('/')
    .flatMap((name) => [name, `*.${name.split('.').at(-1)}`]),
];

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
  readonly #strict: boolean;
  readonly #takesAll: boolean;
  readonly #inRepository: boolean;

  /** A `strict` pattern forbids, so where it can be read in two ways it matches both. */
  constructor(written: string, home: string, strict: boolean) {
    const pattern = (/^[A-Za-z]:\\/.test(written) ? written.replaceAll('\\', '/') : written).replace(
      /(?<=[^/])\/$/,
      '/**',
    );
    const segments = (pattern.includes('/') || /^(\.{1,2}|~)$/.test(pattern) ? pattern : `**/${pattern}`).split('/');
    const wild = segments.findIndex((segment) => WILD.test(segment));
    const fixed = unescaped(
      segments.slice(0, wild < 0 ? undefined : wild).join('/') + (pattern.startsWith('/') ? '/' : ''),
    );
    const rest = wild < 0 ? [] : segments.slice(wild);
    const onDisk =
      /^(\/\/|~(\/|$)|\$HOME\b|[A-Za-z]:\/)/.test(pattern) || pattern.startsWith(`${withForwardSlashes(home)}/`);
    const absolute = resolve(expandHome(fixed, home).replace(/^\/\//, '/'));
    const absolutes =
      onDisk || (strict && pattern.startsWith('/')) ? [...new Set([absolute, realPathOrSelf(absolute)])] : [];
    const anywhere = strict && segments[0] === '**';
    this.#bases = (folder) => (onDisk ? absolutes : anywhere ? ['/'] : [join(folder, fixed), ...absolutes]);
    this.#rest =
      rest.length > 0
        ? picomatch([rest.join('/'), `${rest.join('/')}/**`], {
            dot: true,
            nocase: strict,
            noext: true,
            nonegate: true,
          })
        : undefined;
    this.#strict = strict;
    this.#inRepository = !onDisk;
    this.#takesAll = /^(\*\*?(\/\*\*)?)?$/.test(rest.join('/'));
    this.exact = !WILD.test(pattern);
    const last = segments.at(-1) ?? '';
    this.fileName = WILD.test(last) ? undefined : unescaped(last);
    const ending = /^\*(?:\.\w+)*\.(\w+)$/.exec(last)?.[1];
    const named = ending
      ? `*.${ending}`
      : segments.findLast((segment) => !WILD.test(segment) && !/^(\.*|~|\$HOME)$/.test(segment));
    // A link on the way changes the names in the real path.
    this.key = absolutes.length > 1 || !named || segments.includes('..') ? '' : unescaped(named).toLowerCase();
  }

  matches(path: string, folder: string): boolean {
    return this.#bases(folder).some((base) => {
      const [from, to] = this.#strict ? [base.toLowerCase(), path.toLowerCase()] : [base, path];
      return isWithin(from, to) && (this.#rest?.(withForwardSlashes(relative(from, to))) ?? true);
    });
  }

  /** Where its matches lie: paths that match with all that is in them, or folders to search. */
  extent(folder: string): { whole: string[]; searched: string[] } {
    // A pattern that can match anywhere on the disk is sought in the working folder.
    const all = this.#bases(folder).map((base) => (dirname(base) === base ? folder : base));
    // `/bin/**` is the repository's. Hiding the system's folder of that name as well would break every command.
    const bases = all.filter((base, index) => index === 0 || !this.#inRepository || !isSystemFolder(base));
    return this.#takesAll ? { whole: bases, searched: [] } : { whole: [], searched: bases };
  }

  /** Whether it names this very file. */
  names(path: string, folder: string): boolean {
    return this.exact && this.fileName === basename(path) && this.matches(path, folder);
  }

  /** Whether it is anchored at something inside this folder. */
  liesUnder(path: string, folder: string): boolean {
    return this.#bases(folder).some((base) => base !== folder && isWithin(path, base));
  }
}
