import { faultOfListedRule, type ImportableRule, keyOfRule } from '../../shared/rules.ts';
import type { Core } from '../core.ts';

/** The rules that the user has given their agents' own settings, with what an import would make of each. */
export async function importableRules({
  agents,
  repos,
  git,
  rules,
}: Pick<Core, 'agents' | 'repos' | 'git' | 'rules'>): Promise<ImportableRule[]> {
  const repoPaths = repos.all().map(({ path }) => path);
  const found = await Promise.all(
    agents
      .all()
      .map(async ({ id }) => (await agents.adapter(id).ownRules?.(await agents.environment(id), repoPaths)) ?? []),
  );
  const present = new Set((await rules.list()).map(keyOfRule));
  const offered: ImportableRule[] = [];
  for (const [file, own] of Map.groupBy(found.flat(), (rule) => rule.file)) {
    const scope = own[0]?.scope;
    // A file that is committed is the repository's, and a repository cannot grant itself anything.
    if (scope?.kind === 'repo' && (await git.list(scope.path, ['ls-files', '-z', '--', file]))?.length !== 0) continue;
    offered.push(
      ...own.map((rule) => ({
        ...rule,
        skipped: present.has(keyOfRule(rule)) ? 'You have it already.' : (rule.skipped ?? faultOfListedRule(rule)),
      })),
    );
  }
  return offered;
}
