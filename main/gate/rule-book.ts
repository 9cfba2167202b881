import { resolve } from 'node:path';
import { ProblemError } from '../../shared/problem.ts';
import {
  faultOfRule,
  keyOfRule,
  type ListedRule,
  parseRule,
  RULE_LISTS,
  type RuleList,
  type RuleRef,
  type RuleScope,
} from '../../shared/rules.ts';
import type { RuleLists, Settings } from '../../shared/settings.ts';
import { expandHome, realPathOrSelf } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Store } from '../store/store.ts';
import { isExactGrant } from './policy/exact-grant.ts';
import { RuleIndex, type RuleSet } from './policy/rules/rule-index.ts';

const refsOf = (lists: RuleLists, list: RuleList, scope: RuleScope): RuleRef[] =>
  lists[list].map((text) => ({ text, list, scope }));

const portsIn = (texts: string[]): number[] =>
  texts
    .map(parseRule)
    .flatMap((rule) =>
      rule.kind === 'network' && rule.port && (rule.host ?? 'localhost') === 'localhost' ? rule.port : [],
    );

/** The rules in Settings and the grants of every session. */
export class RuleBook {
  readonly #settings: Pick<SettingsFile, 'values' | 'change'>;
  readonly #store: Store;
  readonly #home: string;
  readonly #compiled = new WeakMap<Settings, Map<string, RuleSet>>();
  readonly #ports = new WeakMap<Settings, number[]>();
  readonly #grants = new Map<string, { texts: string[]; index: RuleIndex }>();
  readonly #edits = new Serial();

  constructor(settings: Pick<SettingsFile, 'values' | 'change'>, store: Store, home: string) {
    this.#settings = settings;
    this.#store = store;
    this.#home = home;
  }

  /** The rules from Settings that hold in one repository. */
  inSettings(repoPath: string): RuleSet {
    const { values } = this.#settings;
    const byRepo = this.#compiled.get(values) ?? new Map<string, RuleSet>();
    this.#compiled.set(values, byRepo);
    const compile = (list: RuleList): RuleIndex[] => {
      const own = this.#fromSettings(list).filter(
        ({ scope }) => scope.kind !== 'repo' || this.#realPathOf(scope.path) === repoPath,
      );
      return [new RuleIndex(own, this.#home)];
    };
    const set = byRepo.get(repoPath) ?? { allow: compile('allow'), ask: compile('ask'), deny: compile('deny') };
    byRepo.set(repoPath, set);
    return set;
  }

  /** The ports of this computer that any rule or grant names. */
  localPorts(): number[] {
    const { values } = this.#settings;
    const inSettings =
      this.#ports.get(values) ??
      portsIn(RULE_LISTS.flatMap((list) => this.#fromSettings(list)).map(({ text }) => text));
    this.#ports.set(values, inSettings);
    return [...inSettings, ...portsIn([...this.#grants.values()].flatMap(({ texts }) => texts))];
  }

  grantsOf(sessionId: string): { texts: string[]; index: RuleIndex } {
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
    return [...RULE_LISTS.flatMap((list) => this.#fromSettings(list)), ...granted].map((ref) => ({
      ...ref,
      hits: hits[keyOfRule(ref)] ?? 0,
      fault: isExactGrant(ref.text) && ref.scope.kind === 'session' ? undefined : faultOfRule(ref.text),
    }));
  }

  /** Adds rules to Settings. */
  async add(refs: RuleRef[]): Promise<void> {
    const fault = refs.map(({ text }) => faultOfRule(text)).find(Boolean);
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
        : (Object.keys(repoRules).find((path) => this.#realPathOf(path) === scope.path) ?? scope.path);
      return this.#settings.change(['repoRules', key, list], change(repoRules[key]?.[list] ?? []));
    });
  }

  #fromSettings(list: RuleList): RuleRef[] {
    const { rules, repoRules } = this.#settings.values;
    return [
      ...refsOf(rules, list, { kind: 'all' }),
      ...Object.entries(repoRules).flatMap(([path, lists]) => refsOf(lists, list, { kind: 'repo', path })),
    ];
  }

  #realPathOf(written: string): string {
    return realPathOrSelf(resolve(this.#home, expandHome(written.trim(), this.#home)));
  }

  #setGrants(sessionId: string, texts: string[]): { texts: string[]; index: RuleIndex } {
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
