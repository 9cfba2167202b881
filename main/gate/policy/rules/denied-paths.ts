import type { DenyRules, PathRules } from '../../../sandbox/denied-paths.ts';
import type { RuleIndex } from './rule-index.ts';

function pathRules(deny: RuleIndex[], kind: 'read' | 'write', folders: string[]): PathRules {
  const rules = deny.flatMap((index) => index.rules).filter(({ subject }) => subject.kind === kind);
  const extents = folders.flatMap((folder) =>
    rules.map(({ path }) => path?.extent(folder) ?? { whole: [folder], searched: [] }),
  );
  return {
    whole: extents.flatMap(({ whole }) => whole),
    searched: extents.flatMap(({ searched }) => searched),
    matches: (path) =>
      deny.some((index) =>
        index.forPath(kind, path).some((rule) => folders.some((folder) => rule.path?.matches(path, folder))),
      ),
  };
}

/** The `Read` and `Edit` deny rules, in the form in which the sandbox holds scripts to them. */
export const denyRulesFor = (deny: RuleIndex[], folders: string[]): DenyRules => ({
  read: pathRules(deny, 'read', folders),
  write: pathRules(deny, 'write', folders),
});
