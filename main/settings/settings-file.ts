import { type FSWatcher, watch } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { type Settings, settingsSchema, type SettingsState } from '../../shared/settings.ts';
import { type Clock, Coalescer } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { realTarget } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import { readText } from './file-text.ts';
import { editSettings, parseSettings } from './settings-text.ts';
import type { Store } from '../store/store.ts';

/** Editors empty a file before they fill it. Reading in between would find no rules at all. */
const SETTLE_MS = 150;

function strictVersionOf(values: Settings): Settings {
  const rules = { ...values.rules, allow: [] };
  const repoRules = Object.fromEntries(
    Object.entries(values.repoRules).map(([path, lists]) => [path, { ...lists, allow: [] }]),
  );
  return {
    ...values,
    rules,
    repoRules,
    hub: { ...values.hub, allowUnattended: false },
    defaultMode: 'ask',
    allowUnattended: false,
    requireGit: true,
  };
}

function hasRules({ rules, repoRules, sandbox }: Settings): boolean {
  const lists = [rules, ...Object.values(repoRules)].flatMap(({ allow, ask, deny }) => [allow, ask, deny]);
  return sandbox.enabled || [...lists, sandbox.hidden].some((list) => list.length > 0);
}

interface Dependencies {
  file: string;
  store: Store;
  clock: Clock;
  log: Log;
}

/** `settings.json`: watched for edits by hand, and changed one key at a time. */
export class SettingsFile {
  readonly #deps: Dependencies;
  readonly #serial = new Serial();
  readonly #listeners: ((state: SettingsState, before: SettingsState) => void)[] = [];
  readonly #reloadSoon: Coalescer;
  #watchers: FSWatcher[] = [];
  #lastGood = settingsSchema.parse({});
  #state: SettingsState;

  constructor(deps: Dependencies) {
    this.#deps = deps;
    this.#state = { file: deps.file, values: this.#lastGood };
    this.#reloadSoon = new Coalescer(deps.clock, SETTLE_MS, () => void this.reload());
  }

  get state(): SettingsState {
    return this.#state;
  }

  get values(): Settings {
    return this.#state.values;
  }

  onChange(listener: (state: SettingsState, before: SettingsState) => void): void {
    this.#listeners.push(listener);
  }

  async open(): Promise<void> {
    const { file, store, log } = this.#deps;
    this.#lastGood =
      settingsSchema.safeParse(await store.tables.appState.get('last-good-settings')).data ?? this.#lastGood;
    // Folders are watched because editors replace the file, which may also be a link into a dotfiles folder.
    for (const path of new Set([file, await realTarget(file)])) {
      try {
        const watcher = watch(dirname(path), (_, name) => name === basename(path) && this.#reloadSoon.request());
        this.#watchers.push(watcher.on('error', (error) => log.warn(`Stopped watching ${path}`, error)));
      } catch (error) {
        log.warn(`Cannot watch ${path}`, error);
      }
    }
    await this.reload();
  }

  reload(): Promise<void> {
    return this.#serial.run(() => this.#load());
  }

  /** Sets one key, or removes it for `undefined`. A broken file is never written to. */
  change(key: string[], value: unknown): Promise<void> {
    return this.#serial.run(async () => {
      await this.#load();
      if (this.#state.problem) throw new ProblemError(this.#state.problem);
      const { text, encode } = await readText(this.#deps.file);
      const edited = editSettings(text, key, value);
      const parsed = parseSettings(edited);
      if (!parsed.ok) throw new ProblemError({ message: `Not saved: ${parsed.fault}.` });

      const target = await realTarget(this.#deps.file);
      await writeFile(`${target}.new`, encode(edited), { mode: 0o600, flush: true });
      await rename(`${target}.new`, target);
      await this.#load();
    });
  }

  /** Fills a file that is missing or empty, with the last good settings if it has lost any, so that an editor can open it. */
  ensureExists(): Promise<void> {
    return this.#serial.run(async () => {
      const found = await readText(this.#deps.file).catch(() => undefined);
      if (found?.text.trim() !== '') return;
      const text = hasRules(this.#lastGood) ? JSON.stringify(this.#lastGood, null, 2) : '{\n}';
      await writeFile(this.#deps.file, `${text}\n`, { mode: 0o600 });
      await this.#load();
    });
  }

  close(): void {
    this.#reloadSoon.cancel();
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  async #load(): Promise<void> {
    const { file, store, log } = this.#deps;
    let message: string;
    try {
      const { text, missing } = await readText(file);
      // A crash, a full disk or a sync tool leaves a file like that, and the person's rules must not go with it.
      if (text.trim() === '' && hasRules(this.#lastGood))
        return this.#holdLastGood({
          message: `settings.json is ${missing ? 'missing' : 'empty'}, and it held your rules.`,
          hint: 'Open it from here to get them back, or write {} in it to start afresh. Until then every tool call asks you.',
        });
      const parsed = parseSettings(text);
      if (parsed.ok) {
        if (!isDeepStrictEqual(parsed.values, this.#lastGood)) {
          store.tables.appState
            .put('last-good-settings', parsed.values)
            .catch((error) => log.error('Could not store the last good settings', error));
        }
        this.#lastGood = parsed.values;
        const { values, unknownKeys } = parsed;
        return this.#publish({ file, values, ...(unknownKeys.length > 0 && { unknownKeys }) });
      }
      message = `settings.json, line ${parsed.line}: ${parsed.fault}.`;
    } catch (error) {
      message = `settings.json cannot be read: ${messageOf(error)}`;
    }
    this.#holdLastGood({ message, hint: 'Fix the file and save it. Until then every tool call asks you.' });
  }

  #holdLastGood(problem: Problem): void {
    this.#publish({ file: this.#deps.file, values: strictVersionOf(this.#lastGood), problem });
  }

  #publish(state: SettingsState): void {
    const before = this.#state;
    if (isDeepStrictEqual(state, before)) return;
    this.#state = state;
    for (const listener of this.#listeners) listener(state, before);
  }
}
