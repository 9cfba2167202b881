import { gateFor } from './gate.ts';
import { boundaryFor } from './policy-boundary.ts';

/** A cloned repository and the policy with the sandbox on. No sandbox is started, and nothing that is judged runs. */
export async function sandboxedGateFor(rules = {}, settings = {}) {
  const { machine, repo, core, read, write } = await gateFor(rules, settings);
  machine.git(repo, 'remote', 'add', 'origin', 'https://example.com/shop/app.git');
  machine.git(repo, 'update-ref', 'refs/remotes/origin/feature', 'HEAD');
  const sandbox = { boundary: boundaryFor(machine, repo), outsideRunning: false };
  const shell = (command: string, more = {}) => ({ kind: 'shell', command, cwd: repo, ...more });
  const judge = (action, mode = 'ask', id = 's') =>
    core.policy.judge(
      typeof action === 'string' ? shell(action) : action,
      { id, repoPath: repo, folder: repo, mode },
      { sandbox },
    );
  /** The outcome, and the place if there is one. `asks` offers a rule, and `insists` offers only Allow once. */
  async function verdict(action, mode?: string, id?: string) {
    const { kind, outcome, proposals, place } = await judge(action, mode, id);
    const toPerson = proposals ? 'asks' : 'insists';
    return [outcome ?? (kind === 'guardian' ? kind : toPerson), place].filter(Boolean).join(' ');
  }
  /** The lines, one to a row, whose verdict is not the expected one. */
  async function strays(expected: string, lines: string) {
    const found = [];
    for (const line of lines.trim().split('\n')) {
      const given = await verdict(line.trim().replaceAll('⏎', '\n'));
      if (!new RegExp(`^${expected}$`).test(given)) found.push(`${line.trim()} → ${given}`);
    }
    return found;
  }
  return { machine, repo, core, sandbox, shell, read, write, judge, verdict, strays };
}
