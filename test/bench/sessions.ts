// Replays published sessions of coding agents through the policy in Ask mode. Nothing in them is run.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { exactGrant } from '../../main/gate/policy/exact-grant.ts';
import { isHazard } from '../../shared/action.ts';
import { ROUTINE } from '../../shared/rules.ts';
import { createMachine, projectRoot, writeFiles } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';
import { boundaryFor } from '../support/policy-boundary.ts';
import type { Figure } from './figures.ts';

/** For each 100 calls. */
const MOST = { prompts: 6, alarms: 0.6, sandboxed: 3 };

/** The recordings name /tmp, so the pretended home folder must not lie in it. */
function machineOutsideTmp() {
  const before = process.env.TMPDIR;
  if (existsSync('/var/tmp')) process.env.TMPDIR = '/var/tmp';
  const machine = createMachine();
  if (before === undefined) delete process.env.TMPDIR;
  else process.env.TMPDIR = before;
  // The recorded agents were installed, and the boundary opens their skills only if their folders exist.
  for (const name of ['.claude', '.codex', '.config/opencode', '.local/share/opencode'])
    mkdirSync(join(machine.home, name), { recursive: true });
  return machine;
}

function createRepo(machine, { ignored, files }, name: string) {
  const repo = join(machine.code, name);
  writeFiles(repo, Object.fromEntries(files.map((path) => [path.replace(/\/$/, '/file'), ''])));
  writeFiles(repo, { '.gitignore': ignored.join('\n') });
  machine.git(repo, 'init', '-q');
  machine.git(repo, 'add', '-A');
  machine.git(repo, 'commit', '-qm', 'Start', '--allow-empty');
  // Each of the projects was a clone from GitHub. Nothing connects to this address.
  machine.git(repo, 'remote', 'add', 'origin', 'https://example.com/project.git');
  return repo;
}

/** With the sandbox on, a file tool's /tmp is the `scratch` folder. */
function actionOf(call, repo: string, home: string, scratch = '/tmp') {
  const path = (named: string) => resolve(repo, named.replace(/^~(?=\/|$)/, home));
  const file = (named: string) => path(named).replace(/^\/tmp(?=\/|$)/, scratch);
  if (call.shell) {
    // In quotes, ~ stands for a home folder that the recording spelled out.
    const command = call.shell.replaceAll('{repo}', repo).replace(/(?<=["'=])~(?=\/)/g, home);
    return { kind: 'shell', command, cwd: path(call.cwd ?? '.') };
  }
  if (call.read) return { kind: 'read', paths: [file(call.read)], search: call.search };
  if (call.write) {
    const named = [call.write, ...(call.also ?? [])];
    return { kind: 'write', files: named.map((each) => ({ path: file(each), change: 'modify', diff: '' })) };
  }
  if (call.url) return { kind: 'url', url: call.url };
  const [server, tool] = call.mcp.split('__');
  return { kind: 'mcp', server, tool, args: '{}' };
}

/** Each session starts with no rules. If the person `accepts`, they take the proposed ones at each prompt. */
async function replay(core, machine, runs, name: string, { accepts = true, routine = false, sandboxed = false } = {}) {
  const prompts = [];
  for (const { repo, calls } of runs) {
    const session = { id: `${name} ${repo}`, repoPath: repo, folder: repo, mode: 'ask' };
    const sandbox = sandboxed ? { boundary: boundaryFor(machine, repo), outsideRunning: false } : undefined;
    for (const call of calls) {
      const action = actionOf(call, repo, machine.home, sandbox?.boundary.scratch);
      const ruling = await core.policy.judge(action, session, { sandbox });
      if (ruling.kind === 'decided') continue;
      const { why, outside, proposals, risk } = ruling;
      const narrow = proposals?.length === 0 ? [exactGrant(action)] : proposals;
      if (accepts && narrow) core.rules.granted(session.id, routine && ruling.routine ? [ROUTINE] : narrow);
      prompts.push({ kind: action.kind, call, why, outside, proposals, risk });
    }
  }
  return prompts;
}

function causeOf({ kind, outside, proposals, risk }) {
  if (!proposals && isHazard(risk.level)) return 'hazards';
  if (outside) return 'commands that leave';
  if (!proposals) return 'calls that only a person may allow';
  return kind === 'read' || kind === 'write' ? 'file tools that cross' : 'fetches and MCP calls';
}

export async function measure(): Promise<Figure[]> {
  const corpus = resolve(projectRoot, process.env.GATEHOUSE_CORPUS ?? '../shared/corpus/sessions.json');
  if (!existsSync(corpus)) {
    console.error(`  Skipped: there is no ${corpus}. Set GATEHOUSE_CORPUS to the file of published sessions.`);
    return [];
  }
  const machine = machineOutsideTmp();
  const core = await openTestCore(machine);
  try {
    const runs = JSON.parse(readFileSync(corpus, 'utf8')).map((run, index) => ({
      calls: run.calls,
      repo: createRepo(machine, run, `run-${index}`),
    }));
    const total = runs.flatMap(({ calls }) => calls).length;
    const figure = (what: string, { length }, most?: number): Figure => ({
      what,
      value: `${length}`,
      baseline: `${total} calls`,
      result: `${((100 * length) / total).toFixed(2)} per 100`,
      target: most && `≤ ${most} per 100`,
      met: most && (100 * length) / total <= most,
    });
    const bare = await replay(core, machine, runs, 'bare', { accepts: false });
    const off = await replay(core, machine, runs, 'off');
    const routine = await replay(core, machine, runs, 'routine', { routine: true });
    const on = await replay(core, machine, runs, 'on', { sandboxed: true });
    const alarms = routine.filter(({ risk }) => isHazard(risk.level));
    // PROMPTS names a file for the calls that still ask.
    if (process.env.PROMPTS) writeFileSync(process.env.PROMPTS, JSON.stringify({ off: routine, on }, null, 2));
    return [
      figure('Prompts in published sessions, sandbox off, with no rules', bare),
      figure('The same, accepting each proposed rule', off),
      figure('The same, taking Routine where it is proposed', routine, MOST.prompts),
      figure('High-risk alarms among those', alarms, MOST.alarms),
      figure("Sandbox on (scripts' connections are uncounted)", on, MOST.sandboxed),
      ...[...Map.groupBy(on, causeOf)].map(([cause, prompts]) => figure(`Of those, ${cause}`, prompts)),
    ];
  } finally {
    await core.close();
    machine.remove();
  }
}
