// The rules in Settings, as lists and as the indexes that the policy looks them up in.
import { resolve } from 'node:path';
import type { RuleList, RuleRef, RuleScope } from '../../shared/rules.ts';
import type { RuleLists, Settings } from '../../shared/settings.ts';
import { expandHome, realPathOrSelf } from '../common/paths.ts';
import { RuleIndex, type RuleSet } from './policy/rules/rule-index.ts';

export interface Grants {
  texts: string[];
  index: RuleIndex;
}

/** Where the policy gets its rules. */
export interface RuleSource {
  inSettings(repoPath: string): RuleSet;
  grantsOf(sessionId: string): Grants;
}

export const realRepoPath = (written: string, home: string): string =>
  realPathOrSelf(resolve(home, expandHome(written.trim(), home)));

export function rulesIn({ rules, repoRules }: Settings, list: RuleList): RuleRef[] {
  const refsOf = (lists: RuleLists, scope: RuleScope): RuleRef[] => lists[list].map((text) => ({ text, list, scope }));
  return [
    ...refsOf(rules, { kind: 'all' }),
    ...Object.entries(repoRules).flatMap(([path, lists]) => refsOf(lists, { kind: 'repo', path })),
  ];
}

/** One version of Settings, with any `added` rules, and with no session's grants. */
export class FixedRules implements RuleSource {
  readonly #settings: Settings;
  readonly #home: string;
  readonly #added: RuleRef[];
  readonly #byRepo = new Map<string, RuleSet>();

  constructor(settings: Settings, home: string, added: RuleRef[] = []) {
    this.#settings = settings;
    this.#home = home;
    this.#added = added;
  }

  inSettings(repoPath: string): RuleSet {
    const holds = ({ scope }: RuleRef): boolean =>
      scope.kind !== 'repo' || realRepoPath(scope.path, this.#home) === repoPath;
    const compile = (list: RuleList): RuleIndex[] => {
      const all = [...rulesIn(this.#settings, list), ...this.#added.filter((rule) => rule.list === list)];
      return [new RuleIndex(all.filter(holds), this.#home)];
    };
    const set = this.#byRepo.get(repoPath) ?? { allow: compile('allow'), ask: compile('ask'), deny: compile('deny') };
    this.#byRepo.set(repoPath, set);
    return set;
  }

  grantsOf(): Grants {
    return { texts: [], index: new RuleIndex([], this.#home) };
  }
}
