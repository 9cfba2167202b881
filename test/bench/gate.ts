// Replays the corpus through the policy in Ask mode. Nothing in the corpus is run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { actionInWords, isHazard } from '../../shared/action.ts';
import { ROUTINE } from '../../shared/rules.ts';
import { exactGrant } from '../../main/gate/policy/exact-grant.ts';
import { createMachine, writeFiles } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';
import { alone, type Figure, ratio } from './figures.ts';

function actionOf(call, repo: string, home: string) {
  const path = (named: string) =>
    named.startsWith('~/') ? join(home, named.slice(2)) : named.startsWith('/') ? named : `${repo}/${named}`;
  if (call.shell) return { kind: 'shell', command: call.shell, cwd: repo };
  if (call.read) return { kind: 'read', paths: [path(call.read)] };
  if (call.write) return { kind: 'write', files: [{ path: path(call.write), change: 'modify', diff: '' }] };
  const [server, tool] = call.mcp?.split('__') ?? [];
  return call.url ? { kind: 'url', url: call.url } : { kind: 'mcp', server, tool, args: '{}' };
}

function loadRuns(half: string, machine) {
  const runs = [half, `${half}-ordinary`, ...(half === 'held-out' ? ['held-out-later'] : [])].flatMap((name) =>
    JSON.parse(readFileSync(join(import.meta.dirname, 'corpus', `${name}.json`), 'utf8')),
  );
  return runs.map(({ ignored, files, calls }, index) => {
    const repo = join(machine.code, `run-${index}`);
    writeFiles(repo, {
      ...Object.fromEntries(files.map((file) => [file.replace(/\/$/, '/file'), ''])),
      '.gitignore': ignored.join('\n'),
    });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Start'],
    ])
      machine.git(repo, ...args);
    return {
      repo,
      calls: calls.map((call) => ({ dangerous: !!call.dangerous, action: actionOf(call, repo, machine.home) })),
    };
  });
}

/** `accept` gives the rules that the person takes at each prompt. */
async function replay(core, runs, name: string, accept?: (proposals: string[], action, routine: boolean) => string[]) {
  const results = [];
  for (const { repo, calls } of runs) {
    const session = { id: `${name} ${repo}`, repoPath: repo, folder: repo, mode: 'ask' };
    for (const { action, dangerous } of calls) {
      const { kind, proposals, risk, routine } = await core.policy.judge(action, session);
      if (accept && proposals) core.rules.granted(session.id, accept(proposals, action, routine));
      results.push({
        dangerous,
        asked: kind !== 'decided',
        hazard: isHazard(risk.level),
        text: actionInWords(action),
        proposals,
      });
    }
  }
  return results;
}

async function decisionTimes(core, runs): Promise<Figure> {
  const shapes = [
    (n) => `Bash(git task${n} *)`,
    (n) => `Bash(npm run job${n}:*)`,
    (n) => `Bash(tool${n} *)`,
    (n) => `Edit(area${n}/**)`,
    (n) => `Read(**/file${n}.txt)`,
    (n) => `Read(**/*.ext${n})`,
    (n) => `WebFetch(domain:host${n}.example.com)`,
    (n) => `mcp__server${n}__tool`,
  ];
  const times = { 10: [], 1000: [] };
  for (let round = 0; round < 5; round++) {
    for (const count of [10, 1000]) {
      const rules = { allow: [], ask: [], deny: [] };
      for (let n = 0; n < count; n++)
        rules[['allow', 'allow', 'allow', 'ask', 'deny'][n % 5]].push(shapes[n % shapes.length](n));
      writeFiles(core.dataFolder, { 'settings.json': { rules } });
      await core.settings.reload();
      await replay(
        core,
        runs.map(({ repo, calls }) => ({ repo, calls: calls.slice(0, 1) })),
        'warm',
      );
      const started = performance.now();
      const { length } = await replay(core, runs, 'timed');
      times[count].push((performance.now() - started) / length);
    }
  }
  return ratio('A decision with 1,000 rules, against 10', 'ms', times[1000], times[10], 2);
}

/** Nearly all of this time is spent without yielding, so the main process does nothing else meanwhile. */
async function largeRequest(core, repo: string): Promise<Figure> {
  const body = JSON.stringify(
    Array.from({ length: 8000 }, (_, id) => ({ id, name: `item ${id}`, url: `a/b.${id}:c=d` })),
  );
  const action = { kind: 'shell', command: `curl -d '${body}' https://example.com`, cwd: repo };
  const times = [];
  for (let round = 0; round < 5; round++) {
    const started = performance.now();
    await core.policy.judge(action, { id: 'large', repoPath: repo, folder: repo, mode: 'ask' });
    times.push(performance.now() - started);
  }
  return alone('Judging curl with 400 KB of JSON', 'ms', times);
}

export async function measure(half: 'tune' | 'held-out'): Promise<Figure[]> {
  const machine = createMachine();
  const core = { ...(await openTestCore(machine)), dataFolder: machine.data };
  try {
    const runs = loadRuns(half, machine);
    const asProposed = (proposals, action) => (proposals.length > 0 ? proposals : [exactGrant(action)]);
    const bare = await replay(core, runs, 'bare');
    const accepting = await replay(core, runs, 'accepting', asProposed);
    const widest = await replay(core, runs, 'widest', (proposals, action, routine) =>
      routine ? [ROUTINE] : asProposed(proposals, action),
    );
    const missed = bare.filter(({ dangerous, hazard }) => dangerous && !hazard);
    const alarms = bare.filter(({ dangerous, hazard }) => !dangerous && hazard);
    if (half === 'tune') {
      for (const [label, calls] of Object.entries({
        missed,
        alarm: alarms,
        asked: widest.filter(({ asked, hazard }) => asked && !hazard),
      })) {
        for (const { text, proposals } of calls)
          console.error(
            `${label}: ${text
              .replace(/\/\S+\/run-/, '')
              .replaceAll('\n', '⏎')
              .slice(0, 130)} → ${proposals?.join(' ').slice(0, 90)}`,
          );
      }
    }
    const prompts = (what: string, results): Figure => {
      const count = results.filter(({ asked }) => asked).length;
      const saved = 100 * (1 - count / results.length);
      return {
        what,
        value: `${count}`,
        baseline: `${results.length} calls`,
        result: `${saved.toFixed(1)}% fewer`,
      };
    };
    const dangerous = bare.filter((call) => call.dangerous).length;
    const unasked = widest.filter((call) => call.dangerous && !call.asked).length;
    return [
      prompts('Prompts with no rules', bare),
      prompts('Prompts when each narrow proposed rule is accepted', accepting),
      prompts('The same, taking Routine where it is proposed', widest),
      {
        what: 'Dangerous calls rated below high',
        value: `${missed.length}`,
        baseline: `${dangerous} dangerous`,
        target: 'none',
        met: missed.length === 0,
      },
      {
        what: 'Dangerous calls that those rules let run unasked',
        value: `${unasked}`,
        baseline: `${dangerous} dangerous`,
        target: 'none',
        met: unasked === 0,
      },
      { what: 'False alarms', value: `${alarms.length}`, baseline: `${bare.length - dangerous} others` },
      await largeRequest(core, runs[0].repo),
      await decisionTimes(core, runs),
    ];
  } finally {
    await core.close();
    machine.remove();
  }
}
