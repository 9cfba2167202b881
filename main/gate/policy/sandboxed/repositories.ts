// What git knows about the repositories that a line works in. Asking runs nothing that they configure.
import { access, constants } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expandHome, realTarget } from '../../../common/paths.ts';
import type { Git } from '../../../repos/git.ts';
import { exists } from '../../../sandbox/boundary.ts';

const NESTED_MODE = '160000 ';

export class Repository {
  /** The top of the working tree. Both this and `common` are absent where git finds no repository. */
  readonly top?: string;
  readonly common?: string;
  /** Every setting in force, the weakest first. Sections and names are in lower case. */
  readonly config: [key: string, value: string][];
  /** The full names of its branches, local and remote. */
  readonly refs: string[];
  readonly branch?: string;

  constructor([common, top]: string[], config: string[], refs: string[]) {
    this.common = common;
    this.top = top;
    // Scopes and entries alternate. The scope `command` holds what Gatehouse sets for its own calls.
    this.config = config
      .filter((_, index) => index % 2 === 1 && config[index - 1] !== 'command')
      .map((entry) => {
        const end = entry.indexOf('\n');
        return end < 0 ? [entry, 'true'] : [entry.slice(0, end), entry.slice(end + 1)];
      });
    this.refs = refs.map((line) => line.slice(1));
    this.branch = refs.find((line) => line.startsWith('*'))?.slice('*refs/heads/'.length);
  }

  value(key: string): string | undefined {
    return this.config.findLast(([each]) => each === key)?.[1];
  }

  values(keys: RegExp): string[] {
    return this.config.filter(([key]) => keys.test(key)).map(([, value]) => value);
  }

  /** The addresses behind a remote's name or an address, after `insteadOf`. */
  urls(remote: string, pushing: boolean): string[] {
    const listed = (name: string): string[] =>
      this.config.filter(([key]) => key === `remote.${remote}.${name}`).map(([, url]) => url);
    const lists = [pushing ? listed('pushurl') : [], listed('url')];
    return (lists.find((urls) => urls.length > 0) ?? [remote]).map(
      (url) =>
        (pushing ? this.#rewritten(url, 'pushinsteadof') : undefined) ?? this.#rewritten(url, 'insteadof') ?? url,
    );
  }

  get remotes(): string[] {
    return this.config.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.slice(1) ?? []);
  }

  defaultRemote(pushing: boolean): string {
    const forPush = this.value(`branch.${this.branch}.pushremote`) ?? this.value('remote.pushdefault');
    const [only = 'origin', other] = this.remotes;
    return (pushing ? forPush : undefined) ?? this.value(`branch.${this.branch}.remote`) ?? (other ? 'origin' : only);
  }

  async hooksFolder(home: string): Promise<string | undefined> {
    if (!this.top || !this.common) return undefined;
    const named = this.value('core.hookspath');
    return realTarget(named ? resolve(this.top, expandHome(named, home)) : join(this.common, 'hooks'));
  }

  /** The first of these hooks that git would run. */
  async activeHook(names: string[], home: string): Promise<string | undefined> {
    const folder = await this.hooksFolder(home);
    const configured = this.values(/^hook\..+\.event$/);
    for (const name of folder ? names : []) {
      const executable = await access(join(folder ?? '', name), constants.X_OK).then(
        () => true,
        () => false,
      );
      if (executable || configured.includes(name)) return name;
    }
    return undefined;
  }

  #rewritten(url: string, name: string): string | undefined {
    const [longest] = this.config
      .filter(([key, start]) => key.startsWith('url.') && key.endsWith(`.${name}`) && url.startsWith(start))
      .sort(([, a], [, b]) => b.length - a.length);
    return longest && longest[0].slice('url.'.length, -name.length - 1) + url.slice(longest[1].length);
  }
}

/** It lives as long as one judgement, so nothing in it goes stale. */
export class Repositories {
  readonly #git: Pick<Git, 'list'>;
  readonly #read = new Map<string, Promise<Repository>>();

  constructor(git: Pick<Git, 'list'>) {
    this.#git = git;
  }

  at(folder: string): Promise<Repository> {
    const repository = this.#read.get(folder) ?? this.#ask(folder);
    this.#read.set(folder, repository);
    return repository;
  }

  /** Whether the index names a repository that lies in the working tree. It is true too where git cannot say. */
  async holdsNested(top: string): Promise<boolean> {
    const entries = await this.#git.list(top, ['ls-files', '-z', '--stage']);
    return (
      entries?.some(
        (entry) => entry.startsWith(NESTED_MODE) && exists(join(top, entry.slice(entry.indexOf('\t') + 1), '.git')),
      ) ?? true
    );
  }

  async #ask(folder: string): Promise<Repository> {
    const [folders, config, refs = []] = await Promise.all([
      this.#git.list(folder, ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel'], '\n'),
      this.#git.list(folder, ['config', '-z', '--list', '--show-scope']),
      this.#git.list(folder, ['for-each-ref', '--format=%(HEAD)%(refname)', 'refs/heads', 'refs/remotes'], '\n'),
    ]);
    // A repository whose settings cannot be read is one that nothing is known about.
    const known = folders && config ? await Promise.all(folders.map((path) => realTarget(path))) : [];
    return new Repository(known, config ?? [], refs);
  }
}
