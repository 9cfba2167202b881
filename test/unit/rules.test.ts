import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importableRules } from '../../main/actions/importable-rules.ts';
import { faultOfRule } from '../../shared/rules.ts';
import { gateFor } from '../support/gate.ts';
import { writeFiles } from '../support/machine.ts';

const all = (outcome, actions, mode?) => Promise.all(actions.map((action) => outcome(action, mode)));
const url = (address: string) => ({ kind: 'url', url: address });
const mcp = (server: string, tool: string) => ({ kind: 'mcp', server, tool, args: '{}' });

test('the steps of the gate, in each mode', async () => {
  const { outcome, machine, write } = await gateFor({
    allow: ['Bash(git *)', 'Bash(make *)', 'Edit'],
    ask: ['Bash(make all)'],
    deny: ['Bash(make clean)'],
  });
  const calls = [
    'ls; make clean',
    'make all',
    write(join(machine.data, 'settings.json')),
    write('.claude/settings.json'),
    'eval "$x"',
    'git push -f',
    'make',
    'cmake .',
  ];
  const person = Array(5).fill('insists');
  expect(await all(outcome, calls, 'ask')).toEqual(['denied', ...person, 'allowed', 'asks']);
  expect(await all(outcome, calls, 'guarded')).toEqual(['denied', ...person, 'allowed', 'guardian']);
  expect(await all(outcome, calls, 'unattended')).toEqual([...Array(6).fill('denied'), 'allowed', 'allowed']);
});

test('a hazard passes only when a rule in Settings names it exactly', async () => {
  const { outcome, core, write } = await gateFor({
    allow: ['Bash(git push -f origin wip)', 'Edit(.github/workflows/ci.yml)', 'Bash(rm -rf data && make)'],
  });
  core.rules.granted('s', ['Bash(git reset --hard)']);
  expect(
    await all(outcome, ['git push -f origin wip && ls', write('.github/workflows/ci.yml'), 'rm -rf data && make']),
  ).toEqual(Array(3).fill('allowed'));
  expect(
    await all(outcome, [
      'git push -f origin main',
      'git reset --hard',
      write('.github/workflows/cd.yml'),
      'git push -f origin wip; sudo ls',
    ]),
  ).toEqual(Array(4).fill('insists'));
});

test('a deny rule for a path stops every way of reading it', async () => {
  const { outcome, strays, repo, read, write } = await gateFor({
    allow: ['Bash'],
    deny: ['Read(**/.env)', 'Read(docs)', 'Edit(src/deep/**)'],
  });
  symlinkSync('.env', join(repo, 'innocent'));
  const lines =
    'cat .env\ncat innocent\ncd src; tail ../.e*\nbash -c "wc < .env"\ngrep -r x .\nrg x\nnpx foo --file=docs/guide.md\ncp .env x\necho > src/deep/c\nrm -r src';
  expect(await strays('denied', lines)).toEqual([]);
  expect(
    await all(outcome, [read('src/../.env'), read('/srv/.ENV'), read('.', { pattern: 'x' }), write('src/deep/b.ts')]),
  ).toEqual(Array(4).fill('denied'));
  expect(await all(outcome, ['cat src/deep/b.ts', 'rg x src', 'foo "$(bar)"'])).toEqual([
    'allowed',
    'allowed',
    'insists',
  ]);
});

test('a deny rule for a command sees through paths, variables, wrappers and runners', async () => {
  const { strays, outcome } = await gateFor({
    allow: ['Bash'],
    deny: ['Bash(git push:*)', 'Bash(prisma *)', 'Bash(cat * | mail *)'],
  });
  expect(
    await strays(
      'denied',
      'git push\n/usr/bin/git -C . push x\nA=1 env git "push"\nsudo git push\nnpx prisma generate\ngit {push,x}\nc=push; git $c\ncat a | mail b',
    ),
  ).toEqual([]);
  expect(await all(outcome, ['git pus?', 'git pushy'])).toEqual(['insists', 'allowed']);
});

test('rules for paths, domains and MCP tools', async () => {
  const allow = [
    'Edit(src/**)',
    'Read(~/notes/**)',
    'WebFetch(domain:example.com)',
    'webfetch(domain:*.example.org)',
    'mcp__docs',
    'mcp__my-git__get_*',
    'Bash(npm run test:*)',
  ];
  const { outcome, machine, repo, read, write } = await gateFor({ allow });
  mkdirSync(join(machine.home, 'notes'));
  symlinkSync('../docs', join(repo, 'src/out'));
  const allowed = [
    write('src/new/a.ts'),
    'echo > src/x',
    read(join(machine.home, 'notes/a')),
    'cat ~/notes/a',
    url('https://EXAMPLE.com/a'),
    url('https://a.b.example.org'),
    mcp('docs', 'any'),
    mcp('my_git', 'get_issue'),
    'npm run test:unit',
  ];
  expect(await all(outcome, allowed)).toEqual(allowed.map(() => 'allowed'));
  const asked = [
    write('src/out/guide.md'),
    write('srcs/a'),
    write('src/package.json'),
    url('https://example.com.evil.test'),
    url('https://example.com@evil.test'),
    mcp('docs2', 'any'),
    mcp('my-git', 'set_issue'),
  ];
  expect(await all(outcome, asked)).toEqual(asked.map(() => 'asks'));
});

test('a grant to edit leaves out git, agent settings and files that define commands', async () => {
  const { outcome, core, write } = await gateFor();
  core.rules.granted('s', ['Edit(./**)']);
  const paths = [
    'README.md',
    '.prettierrc',
    'package.json',
    'sub/Makefile',
    '.npmrc',
    '.git/config',
    '.codex/config.toml',
  ];
  expect(await all(outcome, paths.map(write))).toEqual([
    'allowed',
    'allowed',
    'asks',
    'asks',
    'asks',
    'insists',
    'insists',
  ]);
});

test("a repository's rules hold in it alone", async () => {
  const { outcome } = await gateFor(
    {},
    { repoRules: { '~/code/app/': { allow: ['Bash(make)'] }, '~/code/other': { allow: ['Bash(cmake)'] } } },
  );
  expect(await all(outcome, ['make', 'cmake'])).toEqual(['allowed', 'asks']);
});

test('an invalid rule is named, and one that forbids makes every call ask', async () => {
  expect(['Bash(ls', 'Bash()', 'rm -rf', 'rm', 'Bsh(ls)', 'WebFetch(example.com)'].map(faultOfRule)).toEqual(
    Array(6).fill(expect.stringContaining('is not a valid rule')),
  );
  expect(await (await gateFor({ allow: ['Bash(ls'] })).outcome('ls')).toBe('allowed');
  expect(await (await gateFor({ deny: ['Bash(rm'] })).judge('ls')).toMatchObject({
    kind: 'person',
    why: expect.stringContaining('Bash(rm is not a valid rule'),
  });
});

test('the proposed rules are narrow, and cover the call', async () => {
  const { judge, outcome, core, write } = await gateFor();
  const cases = [
    ['npm test -- a.ts 2>&1 | tail', ['Bash(npm test *)']],
    ['cd src && npm run build && npx tsc -p .', ['Bash(npm run build *)', 'Bash(npx tsc *)']],
    ['uv run python -m pytest -q', ['Bash(uv run python -m pytest *)']],
    ['pnpm --filter web test', ['Bash(pnpm --filter web test *)']],
    ['FOO="a b" cargo test x', ["Bash('FOO=a b' cargo test *)"]],
    ['npm install left-pad', ['Bash(npm install left-pad)']],
    ['rm src/*.ts', ['Bash(rm src/\\*.ts)']],
    ['cat /usr/include/stdio.h', ['Read(//usr/include/**)']],
    [write('src/deep/b.ts'), ['Edit(src/**)']],
    [write('[id].ts'), ['Edit(./\\[id\\].ts)']],
    [write('web/package.json'), ['Edit(./web/package.json)']],
    [url('https://example.com/a'), ['WebFetch(domain:example.com)']],
    [mcp('git', 'log'), ['mcp__git__log']],
    [{ kind: 'other', tool: 'Terminal input', args: '' }, ['Tool(Terminal input)']],
  ];
  for (const [action, proposals] of cases) {
    expect((await judge(action)).proposals).toEqual(proposals);
    core.rules.granted('s', proposals);
    expect([action, await outcome(action)]).toEqual([action, 'allowed']);
  }
  expect((await judge('python3 - <<END\nprint(1)\nEND')).proposals).toEqual([]);
});

test("an import offers the user's own Claude Code rules, and none that a repository commits", async () => {
  const { machine, repo, core } = await gateFor({ allow: ['Bash(ls)'] });
  const local = (rule: string) => ({ '.claude/settings.local.json': { permissions: { allow: [rule] } } });
  writeFiles(machine.home, {
    '.claude/settings.json': '\uFEFF{"permissions": {"allow": ["Bash(ls)", "Cd(x)"], "deny": ["Read(.env)",]}}',
  });
  writeFiles(repo, local('Bash(make:*)'));
  machine.repo('cloned', local('Bash'));
  await core.repos.rescan();
  expect((await importableRules(core)).map(({ text, scope, skipped }) => [text, scope.kind, !skipped])).toEqual([
    ['Read(.env)', 'all', true],
    ['Bash(ls)', 'all', false],
    ['Cd(x)', 'all', false],
    ['Bash(make:*)', 'repo', true],
  ]);
});

test('Routine covers everyday work, and nothing that leaves the repository or redefines a command', async () => {
  const { strays, judge } = await gateFor({ allow: ['Routine'] });
  expect(
    await strays(
      'allowed',
      'npm run test:unit\nrm -rf dist && cargo build\nsed -i s/a/b/ src/a.ts\ngit add -A && git commit -m x',
    ),
  ).toEqual([]);
  expect(
    await strays(
      'asks|insists',
      'git push\nnpm install x\nrm -rf src\nsed -i s/a/b/ package.json\ngit commit --amend\nnpx x\ncp src/a.ts ../out\nmv src/a.ts package.json\ncp src/a.ts .git/config\ncp .env src/x\ncp -r src/. .\nrm -r src',
    ),
  ).toEqual([]);
  expect((await judge('git push')).routine).toBe(false);
});

test('Routine holds in a workspace member and with plain flags, and other rules are not stretched by that', async () => {
  const { judge } = await gateFor({ allow: ['Routine', 'Bash(pnpm deploy)'] });
  const asks = async (command: string) => (await judge(command)).kind !== 'decided';
  for (const command of [
    'pnpm --filter @shop/ui test',
    'yarn workspace web build',
    'uv sync --all-extras',
    'make -j4',
    './mvnw -q -pl api test',
  ])
    expect([command, await asks(command)]).toEqual([command, false]);
  for (const command of [
    'pnpm --filter web exec evil test',
    'pnpm --filter ../other test',
    'npm install --dev evil',
    'pnpm -F web deploy',
  ])
    expect([command, await asks(command)]).toEqual([command, true]);
});
