import type { DenyRules, PathRules } from '../../../sandbox/denied-paths.ts';
import type { RuleIndex } from './rule-index.ts';

function pathRules(deny: RuleIndex[], kind: 'read' | 'write', folder: string): PathRules {
  const rules = deny.flatMap((index) => index.rules).filter(({ subject }) => subject.kind === kind);
  const extents = rules.map(({ path }) => path?.extent(folder) ?? { whole: [folder], searched: [] });
  return {
    whole: extents.flatMap(({ whole }) => whole),
    searched: extents.flatMap(({ searched }) => searched),
    matches: (path) => deny.some((index) => index.forPath(kind, path).some((rule) => rule.path?.matches(path, folder))),
  };
}

/** The `Read` and `Edit` deny rules, in the form in which the sandbox holds scripts to them. */
export const denyRulesFor = (deny: RuleIndex[], folder: string): DenyRules => ({
  read: pathRules(deny, 'read', folder),
  write: pathRules(deny, 'write', folder),
});
