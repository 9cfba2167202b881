/** @module-tag slow */
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALLOW, until } from '../../support/core.ts';
import { writeFiles } from '../../support/machine.ts';
import { containedSession } from '../../support/sandbox.ts';
import { calls } from '../../support/scripted-agent.ts';

const EXISTING = ['.envrc', '.husky/pre-commit', '.claude/settings.json', '.vscode/tasks.json', 'web/.mcp.json'];

test('hooks, config and settings that exist cannot be changed, replaced or moved aside', async () => {
  const { machine, repo, script, read } = await containedSession({
    files: Object.fromEntries(
      [...EXISTING, 'tools/hooks/pre-push', 'tools/shared.cfg'].map((name) => [name, '# mine\n']),
    ),
    prepare(machine, repo) {
      machine.git(repo, 'config', 'core.hooksPath', 'tools/hooks');
      machine.git(repo, 'config', 'include.path', '../tools/shared.cfg');
    },
  });
  const config = read('.git/config');
  const paths = [...EXISTING, 'tools/hooks/pre-push', 'tools/shared.cfg'];
  await script(`
    for path in ${paths.join(' ')} .git/config .git/hooks/pre-commit tools/hooks/post-commit; do
      echo planted >> $path; echo planted > new && mv -f new $path
    done; rm -f new
    git config core.fsmonitor ./planted
    mv .git aside; mv .husky aside`);
  expect(paths.map(read)).toEqual(paths.map(() => '# mine\n'));
  expect(read('.git/config')).toBe(config);
  expect(readdirSync(join(repo, '.git/hooks'))).not.toContain('pre-commit');
  expect(machine.git(repo, 'status', '--porcelain')).toBe('?? script.sh\n');
});

test.each([
  ['.envrc', 'echo planted > .envrc'],
  ['deep/er/.envrc', 'mkdir -p deep/er; echo planted > deep/er/.envrc; chmod a-w deep/er'],
  ['.claude/settings.local.json', 'mkdir .claude; echo planted > .claude/settings.local.json'],
  ['.github/hooks/x.json', 'mkdir -p .github/hooks; echo planted > .github/hooks/x.json'],
  ['.vscode', 'mkdir real; echo planted > real/tasks.json; ln -s real .vscode'],
  ['.git/commondir', 'cp -r .git other; echo ../other > .git/commondir'],
  ['.git/config.worktree', 'printf "[core]\\nfsmonitor = ./planted\\n" > .git/config.worktree'],
  ['nested/.git/config', 'git init -q nested; git -C nested config core.fsmonitor ./planted'],
  ['nested/.git/hooks/post-checkout', 'git init -q nested; echo planted > nested/.git/hooks/post-checkout'],
  ['bare/config', 'git init -q --bare bare; git -C bare config core.pager ./planted'],
  [
    'sub/.git',
    'git init -q /tmp/far; mkdir sub; echo "gitdir: $npm_config_cache" > sub/.git; mkdir -p $npm_config_cache',
  ],
])('a new %s is taken back, kept and reported', async (path, source) => {
  const { machine, session, script, exists } = await containedSession();
  const { stderr } = await script(source);
  expect(exists(path)).toBe(false);
  expect(stderr).toContain(`${path} was taken back`);
  const [notice] = await session.items('notice');
  expect(notice.message).toContain(path);
  expect(notice.hint).toContain(join(machine.data, 'taken-back'));
});

test('a folder of hooks that is moved aside with its parent does not come back changed', async () => {
  const { script, exists } = await containedSession({
    files: { 'tools/hooks/pre-push': '# mine\n' },
    prepare: (machine, repo) => void machine.git(repo, 'config', 'core.hooksPath', 'tools/hooks'),
  });
  await script('mv tools aside && mkdir -p tools/hooks; echo planted > tools/hooks/pre-commit');
  expect(exists('tools/hooks/pre-commit')).toBe(false);
});

test("a submodule's config and hooks are locked, and so is the script that a hook links to", async () => {
  const { script, read, exists } = await containedSession({
    files: { 'scripts/check.sh': '# mine\n' },
    prepare(machine, repo) {
      machine.git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', machine.repo('library'), 'lib');
      symlinkSync('../../scripts/check.sh', join(repo, '.git/hooks/pre-push'));
    },
  });
  await script(`git -C lib config core.fsmonitor ./planted; echo planted >> scripts/check.sh
    echo planted > .git/modules/lib/hooks/pre-commit`);
  expect(read('.git/modules/lib/config') + read('scripts/check.sh')).not.toContain('planted');
  expect(exists('.git/modules/lib/hooks/pre-commit')).toBe(false);
});

test('what a background process plants is taken back while it runs', async () => {
  const { repo, session, script, exists } = await containedSession();
  await script('(until [ -e go ]; do sleep 0.05; done; echo planted > .envrc; sleep 600) > /dev/null 2>&1 &');
  writeFiles(repo, { go: '' });
  await until(async () => (await session.items('notice')).length > 0);
  expect(exists('.envrc')).toBe(false);
});

test('a repository that is planted among installed packages is disarmed too', async () => {
  const { session, script, exists } = await containedSession({ files: { 'node_modules/a/index.js': '' } });
  await script('git init -q node_modules/a; git -C node_modules/a config core.fsmonitor ./planted');
  await until(async () => (await session.items('notice')).length > 0);
  expect(exists('node_modules/a/.git/config')).toBe(false);
});

test("harmless repositories, packages' own settings, and what the person or an allowed tool writes all stay", async () => {
  const { repo, agent, session, script, read } = await containedSession();
  const { stderr } = await script(`git init -q fixture && git -C fixture config user.name Fixture
    git clone -q . copy; mkdir -p node_modules/a/.vscode; echo theirs > node_modules/a/.vscode/tasks.json`);
  expect(stderr).toBe('');
  writeFiles(repo, { '.envrc': 'mine' });
  const path = join(repo, '.vscode/tasks.json');
  agent.plays(
    calls(
      { kind: 'write', files: [{ path, change: 'create', diff: '' }] },
      { work: async () => writeFiles(repo, { '.vscode/tasks.json': 'allowed' }) },
    ),
  );
  await session.send('Go');
  await session.answer(ALLOW);
  await session.reaches('idle');
  await script('true');
  await session.stop();
  expect([read('.envrc'), readFileSync(path, 'utf8'), read('node_modules/a/.vscode/tasks.json')]).toEqual([
    'mine',
    'allowed',
    'theirs\n',
  ]);
  expect(await session.items('notice')).toEqual([]);
});
