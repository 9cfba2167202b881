/** @module-tag slow */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startCore, testMachine, until } from '../support/core.ts';
import { commitAll, commitFiles, shellScript, trustFiltersOf } from '../support/git.ts';
import { writeFiles } from '../support/machine.ts';

const ROT13 = 'tr a-z n-za-m';
const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');

async function setUp() {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'demo' });
  const repo = machine.repo('app');
  const core = await startCore(machine);
  const git = (...args: string[]) => machine.git(repo, ...args).trimEnd();
  async function create(branch = 'fix') {
    const { worktree, warnings } = await core.worktrees.create(repo, 'main', branch);
    return { worktree, path: worktree.path, warnings: warnings.map(({ message }) => message) };
  }
  function filter(command: string) {
    for (const way of ['clean', 'smudge']) git('config', `filter.code.${way}`, command);
    commitAll(machine, repo, { '.gitattributes': '*.dat filter=code\n', 'a.dat': 'plain\n' });
  }
  return { machine, repo, core, git, create, filter };
}

const FILTERS = {
  'Git LFS': {
    stored: 'version https://git-lfs',
    install({ machine, repo, git }) {
      git('lfs', 'install');
      git('lfs', 'track', '*.dat');
      commitAll(machine, repo, { 'a.dat': 'plain\n' });
    },
  },
  'git-crypt': {
    stored: '\0GITCRYPT',
    async install({ machine, repo, core }) {
      execFileSync('git-crypt', ['init'], { cwd: repo, env: machine.env, stdio: 'ignore' });
      commitAll(machine, repo, { '.gitattributes': '*.dat filter=git-crypt diff=git-crypt\n', 'a.dat': 'plain\n' });
      await trustFiltersOf(core, repo);
    },
  },
  "the repository's own filter": {
    stored: 'rqvgrq',
    async install({ repo, core, filter }) {
      filter(ROT13);
      await trustFiltersOf(core, repo);
    },
  },
};

test.each(Object.keys(FILTERS))('with %s, files are checked out, committed and merged as by git', async (name) => {
  const context = await setUp();
  const { machine, repo, core, git, create } = context;
  await FILTERS[name].install(context);
  const { worktree, path, warnings } = await create();
  expect([read(path, 'a.dat'), warnings]).toEqual(['plain\n', []]);
  utimesSync(join(path, 'a.dat'), 1, 1);
  expect(await core.git.status(path)).toMatchObject({ changedFiles: 0 });
  expect((await core.commits.preview(path)).files).toEqual([]);

  writeFiles(path, { 'a.dat': 'edited\n' });
  expect((await commitFiles(core, path)).warnings).toEqual([]);
  expect(git('cat-file', 'blob', 'fix:a.dat')).toContain(FILTERS[name].stored);
  commitAll(machine, repo, { 'other.txt': '' });
  expect(await core.merges.merge(worktree)).toEqual({ kind: 'merged', commits: 1, warnings: [] });
  expect([read(repo, 'a.dat'), git('status', '--porcelain')]).toEqual(['edited\n', '']);

  const left = await core.worktrees.leftovers(path);
  expect(left).toMatchObject({ uncommitted: [], ignored: [], lost: [], unmerged: [] });
  await core.worktrees.remove(path, left.fingerprint);
  expect(read((await create('again')).path, 'a.dat')).toBe('edited\n');
});

describe('a filter', () => {
  test('runs only once it is trusted, and not after it or its script has changed', async () => {
    const { machine, repo, core, git, create, filter } = await setUp();
    const ran = join(machine.root, 'ran');
    shellScript(join(repo, '.code.sh'), `touch ${ran}; ${ROT13}`);
    filter('sh .code.sh');
    async function expectQuestion(changed: boolean) {
      rmSync(ran, { force: true });
      utimesSync(join(repo, 'a.dat'), 1, 1);
      await Promise.all([core.git.status(repo), core.branches.status(repo)]);
      await expect(core.commits.preview(repo)).rejects.toMatchObject({ problem: { untrusted: { changed } } });
      const outcome = await core.tryLaunch(repo);
      expect(outcome).toMatchObject({
        kind: 'untrusted',
        changed,
        filters: [{ file: '.git/config' }, { file: '.code.sh' }],
      });
      expect(existsSync(ran)).toBe(false);
      await (await core.launch(repo)).stop();
    }
    await expect(create()).rejects.toThrow('not trusted');
    await expectQuestion(false);
    await core.git.status(repo);
    expect(existsSync(ran), 'a poll runs no code that an agent could swap').toBe(false);
    const { worktree, path } = await create();
    expect(read(path, 'a.dat')).toBe('plain\n');

    commitAll(machine, path, { '.code.sh': 'cat' });
    await expect(core.merges.merge(worktree)).rejects.toThrow('changed since you trusted');
    await expect(core.worktrees.create(repo, 'fix', 'other')).rejects.toThrow('changed since you trusted');
    shellScript(join(repo, '.code.sh'), `touch ${ran}; cat`);
    await expectQuestion(true);
    git('config', 'filter.code.clean', 'sh -e .code.sh');
    await expectQuestion(true);
  });

  test("of the user's own needs no trust, unless the repository adds a program to it", async () => {
    const context = await setUp();
    const { machine, repo, core, git } = context;
    FILTERS['Git LFS'].install(context);
    git('lfs', 'install', '--local');
    expect((await core.git.filters(repo)).question).toBeUndefined();
    const ran = join(machine.root, 'ran');
    git('config', 'lfs.extension.x.clean', `touch ${ran}`);
    utimesSync(join(repo, 'a.dat'), 1, 1);
    await core.git.status(repo);
    expect([existsSync(ran), (await core.tryLaunch(repo)).kind]).toEqual([false, 'untrusted']);
  });

  test('that is missing or fails is named, and a worktree that needs it is not left half made', async () => {
    const { repo, core, git, create, filter } = await setUp();
    filter(ROT13);
    git('config', '--remove-section', 'filter.code');
    expect((await create('missing')).warnings).toEqual([expect.stringMatching(/"code" is not set up, so a.dat/)]);
    writeFiles(repo, { 'a.dat': 'secret\n' });
    expect((await core.commits.preview(repo)).warnings).toMatchObject([
      { message: expect.stringContaining('unconverted') },
    ]);

    for (const way of ['clean', 'smudge']) git('config', `filter.code.${way}`, 'false');
    await trustFiltersOf(core, repo);
    await expect(core.commits.preview(repo)).rejects.toThrow('filter failed');
    expect((await create('failing')).warnings).toEqual([expect.stringContaining('filter failed')]);
    git('config', 'filter.code.required', 'true');
    await expect(create('required')).rejects.toMatchObject({
      problem: { detail: expect.stringContaining('smudge filter code failed') },
    });
    expect(git('branch', '--list', 'required') + git('worktree', 'list')).not.toContain('required');
  });

  test('that leaves LFS pointers is named', async () => {
    const context = await setUp();
    FILTERS['Git LFS'].install(context);
    context.git('lfs', 'install', '--skip-smudge');
    expect((await context.create()).warnings).toEqual(['Git LFS left only a pointer for a.dat.']);
  });

  test('that never gives the same bytes twice can still be committed through', async () => {
    const { repo, core, git, filter } = await setUp();
    filter('cat; echo $$');
    await trustFiltersOf(core, repo);
    writeFiles(repo, { 'a.dat': 'edited\n' });
    await until(() => Date.now() > statSync(join(repo, 'a.dat')).ctimeMs + 50);
    await commitFiles(core, repo);
    expect(git('cat-file', 'blob', 'HEAD:a.dat')).toMatch(/^edited\n\d+$/);
  });
});

describe('hooks', () => {
  test("in Husky's ignored folder run in a worktree, also after it was cleaned", async () => {
    const { machine, repo, core, git, create } = await setUp();
    writeFiles(repo, {
      '.husky/_/.gitignore': '*',
      '.husky/_/h': 's="$(dirname "$0")/../$(basename "$0")"\n[ ! -f "$s" ] || sh -e "$s"',
    });
    for (const name of ['pre-commit', 'post-checkout'])
      shellScript(join(repo, '.husky/_', name), '. "$(dirname "$0")/h"');
    commitAll(machine, repo, { '.husky/pre-commit': 'echo Lint says no; exit 1' });
    git('config', 'core.hooksPath', '.husky/_');
    const { path, warnings } = await create();
    expect(warnings).toEqual([]);
    writeFiles(path, { 'README.md': 'edited' });
    await expect(commitFiles(core, path)).rejects.toMatchObject({ problem: { detail: 'Lint says no' } });
    machine.git(path, 'clean', '-qxdf');
    expect(await core.worktrees.provideHooks(path)).toEqual([]);
    await expect(commitFiles(core, path)).rejects.toMatchObject({ problem: { detail: 'Lint says no' } });
  });

  test('that a worktree cannot have are named', async () => {
    const { repo, git, create } = await setUp();
    shellScript(join(repo, '../shared-hooks/pre-push'), 'exit 1');
    git('config', 'core.hooksPath', '../shared-hooks');
    expect((await create()).warnings).toEqual(['These hooks of app do not run in this worktree: pre-push']);
  });
});

test('submodules are checked out, and their own work is listed before removal', async () => {
  const { machine, repo, core, git, create } = await setUp();
  const [library, inner] = ['library', 'inner'].map((name) => machine.repo(name, {}, machine.root));
  const submodule = (folder: string, ...args: string[]) =>
    machine.git(folder, '-c', 'protocol.file.allow=always', 'submodule', '-q', ...args);
  submodule(library, 'add', inner, 'inner');
  commitAll(machine, library);
  submodule(repo, 'add', library, 'libs/one');
  submodule(repo, 'add', inner, 'unused');
  submodule(repo, 'update', '--init', '--recursive');
  commitAll(machine, join(repo, 'libs/one'), { 'unpushed.txt': 'local' });
  commitAll(machine, repo);
  git('submodule', '-q', 'deinit', 'unused');

  const { path, warnings } = await create();
  const one = join(path, 'libs/one');
  expect(warnings).toEqual(['The submodule unused is empty, as it is in the main checkout.']);
  expect([read(one, 'unpushed.txt'), read(one, 'inner/README.md')]).toEqual(['local', '# inner\n']);
  expect([machine.git(one, 'remote', 'get-url', 'origin'), machine.git(path, 'status', '--porcelain')]).toEqual([
    `${library}\n`,
    '',
  ]);
  expect(await core.worktrees.leftovers(path)).toMatchObject({ uncommitted: [], lost: [] });

  commitAll(machine, one, { 'fix.txt': '' });
  await commitFiles(core, path, ['libs/one']);
  writeFiles(path, { 'libs/one/inner/README.md': 'edited', 'unused/note.txt': '' });
  const left = await core.worktrees.leftovers(path);
  expect(left.uncommitted).toEqual(['libs/one/inner/README.md', 'unused/note.txt']);
  expect(left.lost).toEqual([expect.stringMatching(/Change fix.txt \(in the submodule libs\/one\)/)]);
  await core.worktrees.remove(path, left.fingerprint);
  expect([existsSync(path), git('status', '--porcelain'), read(repo, 'libs/one/unpushed.txt')]).toEqual([
    false,
    '',
    'local',
  ]);
});
