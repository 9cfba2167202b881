// Keeps a contained command from leaving code that runs outside later. What exists is made read-only for the command.
// What is new cannot be, so it is looked for afterwards and taken back.
import { symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../common/paths.ts';
import { Serial } from '../../common/serial.ts';
import type { Boundary } from '../boundary.ts';
import { type ConfigEntry, parseConfig, type RunGit } from '../git-folders.ts';
import { harmfulParts, isStrayCommondir, textOf } from './inspect.ts';
import { isSafeSetting } from './safe-config.ts';
import { type Entry, entryAt, type Findings, isInDependency, Survey } from './survey.ts';
import { takeBack, type TakenBack } from './take-back.ts';

export interface GuardOptions {
  git: RunGit;
  /** Where what is taken back is kept. Without it, the guard only looks. */
  keepIn?: string;
  /** Whether any contained process may be running. */
  isActive: () => boolean;
  onTakenBack: (taken: TakenBack[]) => void;
}

interface Config {
  entry: Entry;
  text?: string;
  /** The settings in it that can run code. Absent if it cannot be read. */
  unsafe?: ConfigEntry[];
}

/** One look at the writable folders. */
interface Look {
  boundary: Boundary;
  findings: Findings;
  trusted: Entry[];
  configs: Config[];
  takenBack: TakenBack[];
}

/** The session's own git data and top-level settings are locked even while harmless: the user's tools poll them. */
const alwaysLocked = ({ path }: Entry, { folder, git }: Boundary): boolean =>
  dirname(path) === folder || (git !== undefined && (isWithin(git.common, path) || git.trusted.includes(path)));

/** The same file, which may have moved with its folder. */
const isSame = (a: Entry, b: Entry): boolean =>
  a.stats.ino === b.stats.ino && basename(a.path) === basename(b.path) && a.link === b.link;

/** A command cannot replace what is mounted read-only. So if the folder is the same, the user did. */
const wasReplacedOutside = (before: Entry, now: Entry): boolean =>
  before.path === now.path && before.parentInode === now.parentInode && before.link === undefined;

export class PlantGuard {
  readonly #options: GuardOptions;
  readonly #survey = new Survey();
  readonly #serial = new Serial();
  /** What has been read-only for every process that may be running. */
  #trusted: Entry[] = [];
  /** The last accepted state of each git config. */
  #configs: Config[] = [];
  readonly #permitted = new Set<string[]>();
  /** False where no contained process has run since the last look, so that whatever is new there is the user's. */
  #suspicious = { own: false, dependencies: false };

  constructor(options: GuardOptions) {
    this.#options = options;
  }

  static async lockedIn(boundary: Boundary, git: RunGit): Promise<string[]> {
    const guard = new PlantGuard({ git, isActive: () => false, onTakenBack() {} });
    return (await guard.look(boundary)).locked;
  }

  /** True when a contained process may have run since the last look. */
  get suspicious(): boolean {
    return this.#suspicious.own || this.#suspicious.dependencies;
  }

  /** Accepts what an allowed file tool writes at these paths, until the returned function is called. */
  permit(paths: string[]): () => void {
    this.#permitted.add(paths);
    return () => this.#permitted.delete(paths);
  }

  /** Takes back what was planted. `locked` are the paths to make read-only for a command that starts now. */
  look(boundary: Boundary, { thorough = true } = {}): Promise<{ locked: string[]; takenBack: TakenBack[] }> {
    return this.#serial.run(async () => {
      const active = this.#options.isActive();
      const findings = await this.#survey.take(boundary, thorough);
      const look: Look = { boundary, findings, trusted: [], configs: [], takenBack: [] };
      const locked: string[] = [];
      for (const entry of findings.entries) {
        const lock = entry.kind === 'config' ? await this.#checkConfig(entry, look) : this.#check(entry, look);
        if (lock) locked.push(entry.path);
      }
      this.#trusted = look.trusted;
      this.#configs = look.configs;
      this.#suspicious = { own: active, dependencies: active || (!thorough && this.#suspicious.dependencies) };
      if (look.takenBack.length > 0) this.#options.onTakenBack(look.takenBack);
      return { locked, takenBack: look.takenBack };
    });
  }

  #isUsersOwn(entry: Entry): boolean {
    const suspicious = this.#suspicious[isInDependency(entry.path) ? 'dependencies' : 'own'];
    return !suspicious || [...this.#permitted].flat().some((path) => isWithin(entry.path, path));
  }

  /** Returns whether to lock it. */
  #check(entry: Entry, look: Look): boolean {
    const known = this.#trusted.some((before) => isSame(before, entry) || wasReplacedOutside(before, entry));
    const harmful = harmfulParts(entry, look.findings, look.boundary);
    const lock = harmful.length > 0 || alwaysLocked(entry, look.boundary);
    if ((known || this.#isUsersOwn(entry)) && !isStrayCommondir(entry)) {
      if (lock) look.trusted.push(entry);
      return lock;
    }
    const { keepIn } = this.#options;
    if (harmful.length === 0 || keepIn === undefined) return lock;
    const link = this.#trusted.find(({ path }) => path === entry.path)?.link;
    if (link === undefined) {
      look.takenBack.push(...harmful.map((path) => takeBack(path, keepIn)));
      return false;
    }
    // A link cannot be locked, so it is put back.
    look.takenBack.push(takeBack(entry.path, keepIn, () => symlinkSync(link, entry.path)));
    const restored = entryAt(entry.path, entry.kind);
    if (restored) look.trusted.push(restored);
    return true;
  }

  /** Git replaces its config at each change, which unlocks it for what still runs. So its content is what counts. */
  async #checkConfig(entry: Entry, look: Look): Promise<boolean> {
    const before =
      this.#configs.find((config) => config.entry.path === entry.path) ??
      this.#configs.find((config) => isSame(config.entry, entry));
    const text = textOf(entry);
    const unchanged = before !== undefined && before.text === text && before.entry.link === entry.link;
    const parsed = unchanged || text === undefined ? undefined : await parseConfig(text, this.#options.git);
    const unsafe = unchanged ? before.unsafe : parsed?.filter((setting) => !isSafeSetting(setting));
    const wasThere = ({ key, value }: ConfigEntry): boolean =>
      before?.unsafe?.some((old) => old.key === key && old.value === value) ?? false;
    const { keepIn } = this.#options;
    if (keepIn === undefined || unchanged || unsafe?.every(wasThere) || this.#isUsersOwn(entry)) {
      look.configs.push({ entry, text, unsafe });
      return unsafe?.length !== 0 || alwaysLocked(entry, look.boundary);
    }
    const earlier = before?.text;
    const restore = earlier === undefined ? undefined : () => writeFileSync(entry.path, earlier, { flag: 'wx' });
    look.takenBack.push(takeBack(entry.path, keepIn, restore));
    if (before && restore) look.configs.push(before);
    return restore !== undefined;
  }
}
