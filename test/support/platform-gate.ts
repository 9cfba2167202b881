import type { Action } from '../../shared/action.ts';
import { RULE_LISTS } from '../../shared/rules.ts';
import { judge } from '../../main/gate/policy/judge.ts';
import { RuleIndex } from '../../main/gate/policy/rules/rule-index.ts';
import { WorkspaceFiles } from '../../main/gate/policy/workspace-files.ts';

const PLACES = {
  win32: {
    folder: 'D:\\code\\app',
    home: 'C:\\Users\\me',
    dataFolder: 'C:\\Users\\me\\AppData\\Roaming\\Gatehouse',
    env: { TEMP: 'C:\\Users\\me\\AppData\\Local\\Temp' },
  },
  darwin: { folder: '/Users/me/app', home: '/Users/me', dataFolder: '/Users/me/Library/Gatehouse', env: {} },
  linux: { folder: '/home/nobody/app', home: '/home/nobody', dataFolder: '/home/nobody/.config/Gatehouse', env: {} },
};

/** The policy as it is on one system, for a repository that is not on this disk. */
export function gateOn(platform: keyof typeof PLACES, lists = {}, folder = PLACES[platform].folder) {
  const places = { ...PLACES[platform], folder, repoPath: folder, platform };
  const indexOf = (list: string) =>
    new RuleIndex(
      (lists[list] ?? []).map((text: string) => ({ text, list, scope: { kind: 'all' } })),
      places.home,
      platform,
    );
  const git = { list: () => Promise.resolve([]) };
  const ruling = (action: Action, mode = 'ask') =>
    judge(action, {
      ...places,
      workspace: new WorkspaceFiles(places, git),
      git,
      environment: () => Promise.resolve(places.env),
      mode,
      rules: Object.fromEntries(RULE_LISTS.map((list) => [list, [indexOf(list)]])),
      grants: { texts: [], index: indexOf('none') },
      sessionId: 's',
      settingsBroken: false,
    });
  /** `asks` offers a rule, and `insists` offers only Allow once. */
  async function outcome(action: Action, mode?: string) {
    const found = await ruling(action, mode);
    return found.kind === 'decided' ? found.outcome : found.proposals ? 'asks' : 'insists';
  }
  const actions = {
    read: (path: string) => ({ kind: 'read', paths: [path] }),
    write: (path: string) => ({ kind: 'write', files: [{ path, change: 'modify', diff: '' }] }),
    bash: (command: string) => ({ kind: 'shell', command, cwd: folder }),
    powershell: (command: string) => ({ kind: 'shell', command, cwd: folder, dialect: 'powershell' }),
  };
  /** The rows whose outcome is not the expected one. */
  async function strays(expected: string, toAction: (row: string) => Action, rows: string, mode?: string) {
    const all = rows.trim().split(/\s*\n\s*/);
    const outcomes = await Promise.all(all.map((row) => outcome(toAction(row.replaceAll('␣', ' ')), mode)));
    return all.flatMap((row, index) => (outcomes[index] === expected ? [] : [`${row} → ${outcomes[index]}`]));
  }
  return { ...actions, folder, ruling, outcome, strays };
}
