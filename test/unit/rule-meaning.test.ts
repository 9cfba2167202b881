// Rules mean what Claude Code's documentation says, and one that forbids holds whatever goes wrong.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importableRules } from '../../main/actions/importable-rules.ts';
import { MOST_FILES } from '../../main/gate/policy/workspace-files.ts';
import { faultOfListedRule } from '../../shared/rules.ts';
import { gateFor } from '../support/gate.ts';
import { writeFiles } from '../support/machine.ts';
import { sandboxedGateFor } from '../support/sandboxed-gate.ts';

const all = (outcome, actions) => Promise.all(actions.map((action) => outcome(action)));
const url = (address: string) => ({ kind: 'url', url: address });
const tool = (name: string, input: object, purpose?: string) => ({
  kind: 'other',
  tool: name,
  args: JSON.stringify(input),
  purpose,
});

test('deny rules hold for a pattern that matches too many files', async () => {
  const { outcome, repo } = await gateFor({ deny: ['Bash(rm *)', 'Read(cache/7)'] });
  mkdirSync(join(repo, 'cache'));
  for (let name = 0; name <= MOST_FILES; name++) writeFileSync(join(repo, 'cache', `${name}`), '');
  expect(await all(outcome, ['rm -rf cache/*', 'cat cache/*'])).toEqual(['denied', 'denied']);
});

test.each([
  ['off', gateFor],
  ['on', sandboxedGateFor],
])('deny rules outlast a failed analysis, with the sandbox %s', async (_, open) => {
  const { judge, repo, read } = await open({ deny: ['Bash(rm *)', 'Read(docs/**)'] });
  symlinkSync('loop', join(repo, 'loop'));
  const actions = [
    'cat loop; rm x',
    'cat loop docs/guide.md',
    `${'true; '.repeat(3000)}rm x`,
    `${'true; '.repeat(3000)}cat docs/guide.md`,
    `echo ${'a'.repeat(1_000_001)} && timeout 5 /bin/rm x`,
    `${'$('.repeat(3000)}rm x`,
    `rm x; echo 'unclosed`,
    `cat ${'a'.repeat(300)}; rm x`,
    { ...read('loop'), paths: [join(repo, 'loop'), join(repo, 'docs/guide.md')] },
  ];
  expect(await all(async (action) => (await judge(action)).outcome, actions)).toEqual(actions.map(() => 'denied'));
});

test.each([
  '"Bash(git push *)",',
  '`Bash(git push *)`',
  '“Bash(git push *)”',
  'bash (git push *)',
  'Bash("git push *")',
  'Bash(git\u00A0push *)',
  'Bash(git  push:*)',
  'Bash(git push: *)',
  'Bash($ git push *)',
  'Bash(rm *, git push *)',
  'Bash(git push*)',
  '\uFEFFBash(git push *)\n',
  '*',
])('the deny rule %j works as it was typed', async (rule) => {
  expect(await (await gateFor({ deny: [rule] })).outcome('git push origin')).toBe('denied');
});

test.each([
  'git push',
  'Bash(git push *), Bash(rm *)',
  'Bash(^git push)',
  'Bash(command:git push *)',
  'Shell(git push:*)',
  'Bash[git push *]',
  'Read(!src/**)',
  'WebFetch(https://example.com)',
  'WebFetch(domain:https://example.com/)',
])('the deny rule %j is reported', (text) => {
  expect(faultOfListedRule({ text, list: 'deny' })).toContain('is not a valid rule');
});

test('a folder is forbidden at any depth, and allowed only where it is named', async () => {
  const { outcome, read, write } = await gateFor({
    allow: ['Edit(src/**)'],
    ask: ['Edit(deep/)'],
    deny: ['Read(private/**)', 'Read(/docs/**)'],
  });
  const actions = [read('private/a'), read('web/private/a'), 'cat web/private/a', read('docs/a'), read('web/docs/a')];
  expect(await all(outcome, actions)).toEqual(['denied', 'denied', 'denied', 'denied', 'allowed']);
  expect(await all(outcome, ['src/a', 'web/src/a', 'src/deep/a'].map(write))).toEqual(['allowed', 'asks', 'insists']);
});

test("a rule for one tool allows only that tool's action, and forbids all of its kind", async () => {
  const allowing = await gateFor({ allow: ['Glob', 'NotebookEdit', 'Write(docs/**)'] });
  const { read, write } = allowing;
  const names = read('/srv', { pattern: '*', namesOnly: true });
  expect(await all(allowing.outcome, [names, write('a.ipynb'), write('docs/a')])).toEqual(Array(3).fill('allowed'));
  expect(await all(allowing.outcome, [read('/srv/a'), 'cat /srv/a', write('src/a.ts')])).toEqual(Array(3).fill('asks'));

  const denying = await gateFor({ deny: ['Glob(docs/**)', 'NotebookEdit(src/**)'] });
  expect(await all(denying.outcome, ['cat docs/guide.md', denying.write('src/a.ts')])).toEqual(['denied', 'denied']);
});

test('rules name sub-agents, skills, parameters and hosts with a wildcard', async () => {
  const { outcome, repo } = await gateFor({
    allow: ['Skill(deploy *)', 'WebFetch(domain:example.*)'],
    deny: ['Agent(Explore)', 'Agent(model:opus)', 'Skill(wipe)', 'Bash(run_in_background:true)'],
  });
  const agent = (input: object) => tool('Task', input, 'subagent');
  const cases = [
    [agent({ subagent_type: 'Explore' }), 'denied'],
    [agent({ subagent_type: 'Plan', model: 'opus' }), 'denied'],
    [agent({ subagent_type: 'Plan' }), 'allowed'],
    [tool('Skill', { skill: 'deploy', args: 'staging' }), 'allowed'],
    [tool('Skill', { skill: 'deploy-all' }), 'asks'],
    [tool('Skill', { skill: 'tools:wipe', args: 'all' }), 'denied'],
    [{ kind: 'shell', command: 'ls', cwd: repo, notes: ['Runs in the background.'] }, 'denied'],
    ['ls', 'allowed'],
    [url('https://example.org/a'), 'allowed'],
    [url('https://example.evil.test'), 'asks'],
  ];
  for (const [action, expected] of cases) expect([action, await outcome(action)]).toEqual([action, expected]);
});

test('importing never widens an allow rule, nor narrows a deny rule', async () => {
  const { machine, core } = await gateFor();
  const allow = ['Bash(npm run test:*)', 'Edit(/notes/**)', 'Write(src/**)', 'Glob(~/**)', 'Routine', 'bash(ls)'];
  writeFiles(machine.home, { '.claude/settings.json': { permissions: { allow, deny: ['Read(/secrets/**)'] } } });
  const offered = (await importableRules(core)).filter(({ skipped }) => !skipped);
  expect(offered.map(({ list, text }) => `${list} ${text}`)).toEqual([
    'deny Read(/secrets/**)',
    'deny Read(~/.claude/secrets/**)',
    'allow Bash(npm run test *)',
    'allow Edit(~/.claude/notes/**)',
  ]);
});
