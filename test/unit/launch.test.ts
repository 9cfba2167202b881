import { appendFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeAdapter } from '../../main/agents/claude/adapter.ts';
import { startCore, testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

async function setUp(settings = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'demo', ...settings });
  const core = await startCore(machine);
  const checks = async () =>
    (await core.audit('launch')).map(({ subject, decision }) => `${subject.check} ${decision.outcome}`);
  return { machine, core, checks, repo: machine.repo('app') };
}

test('a launch that passes leaves a row for each check', async () => {
  const { core, repo, checks } = await setUp();
  await core.launch(repo);
  expect(await checks()).toEqual(
    ['location', 'git', 'capacity', 'duplicate', 'mode'].map((check) => `${check} allowed`),
  );
});

test('a link, a `..` or a shared prefix does not lead out of the roots', async () => {
  const { machine, core, checks } = await setUp();
  const outside = machine.repo('code-private', {}, machine.home);
  mkdirSync(join(outside, 'inner'));
  symlinkSync(outside, join(machine.code, 'link'));
  symlinkSync(join(outside, 'inner'), join(machine.code, 'deep'));
  for (const path of [outside, `${machine.code}/link`, `${machine.code}/../code-private`, `${machine.code}/deep/..`]) {
    await expect(core.tryLaunch(path)).rejects.toThrow(`${outside} is outside the folders that you added.`);
  }
  expect((await checks()).filter((row) => row === 'location denied')).toHaveLength(4);
  await core.repos.add(outside);
  expect((await core.launch(`${machine.code}/link`)).current().folder).toBe(outside);
});

test('a plain folder is refused unless requireGit is off', async () => {
  const { machine, core, checks } = await setUp();
  writeFiles(machine.code, { 'plain/a.txt': '' });
  await expect(core.tryLaunch(join(machine.code, 'plain'))).rejects.toThrow(/not a git repository/);
  expect(await checks()).toContain('git denied');
  await core.settings.change(['requireGit'], false);
  expect((await core.tryLaunch(join(machine.code, 'plain'))).kind).toBe('started');
});

test.each([
  [
    'dubious ownership',
    (machine) => appendFileSync(join(machine.home, '.profile'), 'export GIT_TEST_ASSUME_DIFFERENT_OWNER=1\n'),
  ],
  ['bad config line', (_, repo) => appendFileSync(join(repo, '.git/config'), '[broken\n')],
])("git's own reason is given for %s", async (reason, spoil) => {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'demo' });
  const repo = machine.repo('app', { 'src/a.ts': '' });
  spoil(machine, repo);
  const core = await startCore(machine);
  await expect(core.tryLaunch(repo)).rejects.toThrow(reason);
  await expect(core.repos.add(join(repo, 'src'))).rejects.toThrow(reason);
  await expect(core.git.status(repo)).rejects.toThrow(reason);
  await expect(core.branches.status(repo)).rejects.toThrow(reason);
  await expect(core.branches.push(repo)).rejects.toThrow(reason);
  await expect(core.commits.preview(repo)).rejects.toThrow(reason);
  await expect(core.worktrees.create(repo, 'main', 'x')).rejects.toThrow(reason);
});

test('maxConcurrent holds, and a stopped session frees its place', async () => {
  const { machine, core, repo, checks } = await setUp({ maxConcurrent: 1 });
  const [first, other] = [await core.launch(repo), machine.repo('other')];
  await expect(core.tryLaunch(other)).rejects.toThrow(/limit of 1 running session/);
  expect(await checks()).toContain('capacity denied');
  await first.stop();
  await core.launch(other);
  await expect(first.resume()).rejects.toThrow(/limit/);
});

test('launches at the same moment start one session, and a second needs asking for', async () => {
  const { core, repo } = await setUp();
  const outcomes = await Promise.all([1, 2, 3].map(() => core.tryLaunch(repo)));
  expect(outcomes.map(({ kind }) => kind).sort()).toEqual(['busy', 'busy', 'started']);
  const alongside = outcomes.find(({ kind }) => kind === 'busy').sessionIds;
  const again = await Promise.all([1, 2].map(() => core.tryLaunch(repo, { alongside })));
  expect(again.map(({ kind }) => kind).sort()).toEqual(['busy', 'started']);
});

test('Unattended is lowered to Ask, visibly, unless it is allowed', async () => {
  const { core, repo, checks } = await setUp({ defaultMode: 'unattended' });
  const session = await core.launch(repo);
  expect(session.current().mode).toBe('ask');
  expect((await session.items('notice'))[0].message).toMatch(/Unattended mode is not allowed/);
  expect(await checks()).toContain('mode denied');
});

test("the trust question shows what would run, the hook's script included, and nothing harmless", async () => {
  const machine = testMachine();
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/tools/start.sh' }] }] };
  const shown = async (name, files) =>
    (await claudeAdapter.startupCode(machine.repo(name, files))).map(({ file, label }) => `${file}: ${label}`);
  expect(
    await shown('plain', {
      '.claude/settings.json': { model: 'haiku', hooks: {} },
      '.claude/agents/a.md': '---\nname: a\n---',
    }),
  ).toEqual([]);
  expect(
    await shown('busy', {
      '.claude/settings.json': { hooks, apiKeyHelper: 'key' },
      '.claude/settings.local.json': '{ broken',
      '.claude/skills/a/SKILL.md': '---\nhooks:\n  Stop: []\n---\n',
      'tools/start.sh': 'echo hi',
    }),
  ).toEqual([
    '.claude/settings.json: Hooks',
    '.claude/settings.json: Command (apiKeyHelper)',
    '.claude/settings.local.json: Not valid JSON, so shown whole',
    '.claude/skills/a/SKILL.md: Hooks or MCP servers',
    'tools/start.sh: File named above',
  ]);
});

test(
  'without the sandbox, the demo has its work cleared by a scripted guardian, and asks before it pushes',
  { tags: ['slow'] },
  async () => {
    const machine = testMachine();
    const session = await (
      await startCore(machine)
    ).launch(machine.repo('app'), { agentId: 'demo', mode: 'guarded', prompt: 'Go' });
    await session.answer({ kind: 'reply', values: { greeting: 'Ahoy' } });
    expect(await session.answer({ kind: 'deny' })).toMatchObject({ review: { status: 'denied' } });
    await session.reaches('idle');
    expect((await session.decisions()).slice(1)).toEqual([
      'allowed by guardian',
      'allowed by guardian',
      'denied by person',
    ]);
  },
);
