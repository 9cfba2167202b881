import { ProblemError } from '../../shared/problem.ts';
import {
  faultOfListedRule,
  keyOfRule,
  type ListedRule,
  parseRule,
  RULE_LISTS,
  type RuleRef,
} from '../../shared/rules.ts';
import type { Settings } from '../../shared/settings.ts';
import { Serial } from '../common/serial.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Store } from '../store/store.ts';
import { isExactGrant } from './policy/exact-grant.ts';
import { RuleIndex, type RuleSet } from './policy/rules/rule-index.ts';
import { FixedRules, type Grants, realRepoPath, rulesIn, type RuleSource } from './rule-sets.ts';

const portsIn = (texts: string[]): number[] =>
  texts
    .map(parseRule)
    .flatMap((rule) =>
      rule.kind === 'network' && rule.port && (rule.host ?? 'localhost') === 'localhost' ? rule.port : [],
    );

/** The rules in Settings and the grants of every session. */
export class RuleBook implements RuleSource {
  readonly #settings: Pick<SettingsFile, 'values' | 'change'>;
  readonly #store: Store;
  readonly #home: string;
  readonly #compiled = new WeakMap<Settings, FixedRules>();
  readonly #ports = new WeakMap<Settings, number[]>();
  readonly #grants = new Map<string, Grants>();
  readonly #edits = new Serial();

  constructor(settings: Pick<SettingsFile, 'values' | 'change'>, store: Store, home: string) {
    this.#settings = settings;
    this.#store = store;
    this.#home = home;
  }

  /** The rules from Settings that hold in one repository. */
  inSettings(repoPath: string): RuleSet {
    const { values } = this.#settings;
    const compiled = this.#compiled.get(values) ?? new FixedRules(values, this.#home);
    this.#compiled.set(values, compiled);
    return compiled.inSettings(repoPath);
  }

  /** The ports of this computer that any rule or grant names. */
  localPorts(): number[] {
    const { values } = this.#settings;
    const inSettings =
      this.#ports.get(values) ??
      portsIn(RULE_LISTS.flatMap((list) => rulesIn(this.#settings.values, list)).map(({ text }) => text));
    this.#ports.set(values, inSettings);
    return [...inSettings, ...portsIn([...this.#grants.values()].flatMap(({ texts }) => texts))];
  }

  grantsOf(sessionId: string): Grants {
    return this.#grants.get(sessionId) ?? this.#setGrants(sessionId, []);
  }

  async loadGrants(sessionId: string): Promise<void> {
    this.#setGrants(sessionId, await this.#store.tables.grants.of(sessionId));
  }

  /** For grants that are on disk already. */
  granted(sessionId: string, texts: string[]): void {
    this.#setGrants(sessionId, [...new Set([...this.grantsOf(sessionId).texts, ...texts])]);
  }

  async list(): Promise<ListedRule[]> {
    const [hits, grants] = await Promise.all([this.#store.tables.hits.all(), this.#store.tables.grants.all()]);
    const granted = grants.map(({ sessionId, text }): RuleRef => ({
      text,
      list: 'allow',
      scope: { kind: 'session', sessionId },
    }));
    return [...RULE_LISTS.flatMap((list) => rulesIn(this.#settings.values, list)), ...granted].map((ref) => ({
      ...ref,
      hits: hits[keyOfRule(ref)] ?? 0,
      fault: isExactGrant(ref.text) && ref.scope.kind === 'session' ? undefined : faultOfListedRule(ref),
    }));
  }

  /** Adds rules to Settings. */
  async add(refs: RuleRef[]): Promise<void> {
    const fault = refs.map(faultOfListedRule).find(Boolean);
    if (fault) throw new ProblemError({ message: fault });
    for (const group of Map.groupBy(refs, (ref) => keyOfRule({ ...ref, text: '' })).values()) {
      if (group[0])
        await this.#edit(group[0], (texts) => [...new Set([...texts, ...group.map(({ text }) => text.trim())])]);
    }
  }

  async revoke(ref: RuleRef): Promise<void> {
    const { scope, text } = ref;
    const others = (texts: string[]): string[] => texts.filter((other) => other !== text);
    if (scope.kind !== 'session') await this.#edit(ref, others);
    else this.#setGrants(scope.sessionId, others(this.grantsOf(scope.sessionId).texts));
    if (rulesIn(this.#settings.values, ref.list).some((other) => keyOfRule(other) === keyOfRule(ref)))
      throw new ProblemError({
        message: `${text} also stands in settings.json under a key that is not a setting.`,
        hint: 'Open the file and remove it there.',
      });
    await this.#store.commit((tx) => {
      if (scope.kind === 'session') tx.grants.remove(scope.sessionId, text);
      tx.hits.forget(keyOfRule(ref));
    });
  }

  #edit({ scope, list }: RuleRef, change: (texts: string[]) => string[]): Promise<void> {
    return this.#edits.run(() => {
      const { rules, repoRules } = this.#settings.values;
      if (scope.kind !== 'repo') return this.#settings.change(['rules', list], change(rules[list]));
      const key = Object.hasOwn(repoRules, scope.path)
        ? scope.path
        : (Object.keys(repoRules).find((path) => realRepoPath(path, this.#home) === scope.path) ?? scope.path);
      return this.#settings.change(['repoRules', key, list], change(repoRules[key]?.[list] ?? []));
    });
  }

  #setGrants(sessionId: string, texts: string[]): Grants {
    const grants = {
      texts,
      index: new RuleIndex(
        texts.map((text) => ({ text, list: 'allow', scope: { kind: 'session', sessionId } })),
        this.#home,
      ),
    };
    this.#grants.set(sessionId, grants);
    return grants;
  }
}
