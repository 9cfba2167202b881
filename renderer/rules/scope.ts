import type { RuleList, RuleScope } from '../../shared/rules.ts';
import { repoName, useApp } from '../state/app.ts';
import type { Tone } from '../ui/Badge.tsx';

export const LIST_BADGES: Record<RuleList, { tone: Tone; children: string }> = {
  allow: { tone: 'good', children: 'Allow' },
  ask: { tone: 'warning', children: 'Ask' },
  deny: { tone: 'danger', children: 'Deny' },
};

export function scopeName(scope: RuleScope): string {
  if (scope.kind === 'session') return 'One session';
  return scope.kind === 'all' ? 'All repositories' : repoName(scope.path);
}

export function useRepoOptions(): [string, string][] {
  const repos = useApp((app) => app.repos);
  return [...repos.values()]
    .map(({ path, name }): [string, string] => [path, name])
    .sort(([, a], [, b]) => a.localeCompare(b));
}
