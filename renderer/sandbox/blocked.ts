import { parseRule } from '../../shared/rules.ts';
import type { Blocked } from '../../shared/sandbox.ts';
import type { Settings } from '../../shared/settings.ts';
import { fromHome } from '../ui/format.ts';

/** Whether Settings name what was blocked by now. A wider rule or folder goes unnoticed, which costs a needless offer. */
export function isAllowedNow(blocked: Blocked, settings: Settings, repoPath: string, home: string): boolean {
  const spellings = (path: string): string[] => [path, fromHome(path, home)];
  if (blocked.kind === 'folder')
    return spellings(blocked.path).some((path) => settings.sandbox.writable.includes(path));
  return [settings.rules, ...spellings(repoPath).map((path) => settings.repoRules[path])]
    .flatMap((lists) => lists?.allow ?? [])
    .map(parseRule)
    .some(
      (rule) => rule.kind === 'network' && rule.host === blocked.host && (rule.port ?? blocked.port) === blocked.port,
    );
}
