import * as fc from 'fast-check';
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startCore, testMachine } from '../support/core.ts';
import { commitAll, commitFiles, hook } from '../support/git.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';

async function setUp(files = {}) {
  const machine = testMachine();
  const repo = machine.repo('app', { 'a.txt': 'one\n', 'b.txt': 'one\n', ...files });
  const core = await startCore(machine);
  const git = (...args: string[]) => machine.git(repo, ...args).trimEnd();
  return { machine, repo, core, git, committed: () => git('show', '--format=', '--name-status', '--no-renames') };
}

const PATHS = ['a.txt', '.env', 'dir', 'dir/in', '*.txt', 'ü "q"\n'];
const inGit =
  (...args: string[]) =>
  ({ git, path }) =>
    git('--literal-pathspecs', ...args, '--', path);
const STEPS = {
  write: ({ folder, path, text }) => writeFiles(folder, { [path]: text }),
  remove: ({ folder, path }) => rmSync(join(folder, path), { recursive: true }),
  replace({ folder, path, text }) {
    rmSync(join(folder, dirname(path) === '.' ? path : dirname(path)), { recursive: true, force: true });
    writeFiles(folder, { [path]: text });
  },
  link({ folder, path }) {
    rmSync(join(folder, path), { recursive: true, force: true });
    symlinkSync('nowhere', join(folder, path));
  },
  chmod: ({ folder, path }) => chmodSync(join(folder, path), 0o755),
  ignore: ({ folder, path }) => writeFiles(folder, { '.gitignore': `/${path}\n` }),
  stage: inGit('add', '--force'),
  stagePart(step) {
    STEPS.write({ ...step, text: 'staged\n' });
    STEPS.stage(step);
    STEPS.write(step);
  },
  intend: inGit('add', '--intent-to-add'),
  untrack: inGit('rm', '-rf', '--cached'),
  skip: inGit('update-index', '--skip-worktree'),
  assume: inGit('update-index', '--assume-unchanged'),
};
const step = fc.record({
  kind: fc.constantFrom('write', 'write', 'untrack', ...Object.keys(STEPS)),
  path: fc.constantFrom(...PATHS),
  text: fc.constantFrom('one\n', 'two\n', 'KEY=secret\n', ''),
});

test('a commit equals its preview, for any state of the index', { timeout: 600_000 }, async () => {
  const { machine, repo, core } = await setUp({ '.env': 'one\n', 'dir/in': 'one\n' });
  let [round, made] = [0, 0];
  const ticks = fc.array(fc.boolean(), { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), ticks, async (steps, unticked) => {
    const folder = join(machine.code, `round-${round++}`);
    cpSync(repo, folder, { recursive: true });
    const git = (...args: string[]) => machine.git(folder, ...args);
    const records = (...args: string[]) =>
      git(...args)
        .split('\0')
        .filter(Boolean);
    for (const each of steps) {
      try {
        STEPS[each.kind]({ ...each, folder, git });
      } catch {
        // Not every step is possible in every state.
      }
    }
    const index = () => records('ls-files', '-z', '-v', '--stage');
    const pathOf = (entry: string) => entry.slice(entry.indexOf('\t') + 1);
    const [indexBefore, disk] = [index(), contentsOf(folder)];
    const { files, fingerprint } = await core.commits.preview(folder);
    const chosen = files.filter((_, at) => !unticked[at]);
    const paths = chosen.map(({ path }) => path);
    if (paths.length === 0) return;
    const refusal = await core.commits.commit(folder, { message: 'Work', fingerprint, paths }).then(
      () => undefined,
      (error) => error,
    );
    expect(contentsOf(folder)).toEqual(disk);
    if (refusal) {
      expect(refusal.message).toContain('takes the place of');
      expect([index(), git('rev-list', '--count', 'HEAD')]).toEqual([indexBefore, '1\n']);
      return;
    }
    made++;
    const letters = records('diff-tree', '-r', '-z', '--name-status', 'HEAD~', 'HEAD').map((field) =>
      field.replace(/^T$/, 'M'),
    );
    expect(letters).toEqual(chosen.flatMap(({ change, path }) => [change[0].toUpperCase(), path]));
    for (const { path } of chosen.filter(({ change }) => change !== 'deleted')) {
      // git is told not to look at a flagged file, so what is staged counts.
      const flagged = indexBefore.find((entry) => pathOf(entry) === path && !entry.startsWith('H'));
      const file = join(folder, path);
      const onDisk = () => (lstatSync(file).isFile() ? readFileSync(file, 'utf8') : readlinkSync(file));
      expect(git('cat-file', 'blob', `HEAD:${path}`)).toBe(
        flagged ? git('cat-file', 'blob', flagged.split(' ')[2]) : onDisk(),
      );
    }
    // A file and a folder of the same name displace each other.
    const related = (path: string) => paths.some((other) => other.split('/')[0] === path.split('/')[0]);
    const others = (entries: string[]) => entries.filter((entry) => !related(pathOf(entry)));
    expect(others(index())).toEqual(others(indexBefore));
    expect(
      records('diff', '--cached', '-z', '--name-only', '--no-renames').filter((path) => paths.includes(path)),
    ).toEqual([]);
  });
  const rare = [
    ['replace dir', 'assume dir/in'],
    ['untrack dir', 'intend dir', 'link dir'],
  ].map((lines) => lines.map((line) => ({ kind: line.split(' ')[0], path: line.split(' ')[1], text: '' })));
  const examples = rare.map((steps) => [steps, [true]]);
  await fc.assert(property, { examples, numRuns: Number(process.env.RUNS ?? 30) });
  expect(made).toBeGreaterThan(round / 3);
});

test.each([true, false])('a key that was untracked stays out of a partial commit (ignored: %s)', async (ignored) => {
  const { repo, core, git, committed } = await setUp({ '.env': 'KEY=old\n' });
  writeFiles(repo, { 'a.txt': 'two\n', ...(ignored && { '.env': 'KEY=secret\n', '.git/info/exclude': '.env\n' }) });
  git('rm', '-q', '--cached', '.env');
  expect((await core.commits.preview(repo)).files).toEqual([
    { path: '.env', change: 'deleted', note: 'stays on disk' },
    { path: 'a.txt', change: 'modified' },
  ]);
  await commitFiles(core, repo, ['.env']);
  expect([committed(), existsSync(join(repo, '.env'))]).toEqual(['D\t.env', true]);
});

test('a commit is refused if a chosen file or the branch has changed since the preview', async () => {
  const { machine, repo, core, git, committed } = await setUp();
  const attempt = async (meanwhile: () => unknown) => {
    const { fingerprint } = await core.commits.preview(repo);
    meanwhile();
    return core.commits.commit(repo, { message: 'Work', fingerprint, paths: ['a.txt'] });
  };
  writeFiles(repo, { 'a.txt': 'two\n' });
  await expect(attempt(() => writeFiles(repo, { 'a.txt': 'key\n' }))).rejects.toThrow('a.txt changed since you looked');
  await expect(attempt(() => git('switch', '-qc', 'other'))).rejects.toThrow('The branch has changed');
  await expect(attempt(() => commitAll(machine, repo))).rejects.toThrow('The branch has changed');
  writeFiles(repo, { 'a.txt': 'three\n' });
  await attempt(() => writeFiles(repo, { 'b.txt': 'late\n', 'late.txt': '' }));
  expect(committed()).toBe('M\ta.txt');
});

test('a commit that a hook rejects leaves the index byte for byte', async () => {
  const { repo, core, git } = await setUp();
  writeFiles(repo, { 'a.txt': 'staged\n' });
  git('add', 'a.txt');
  writeFiles(repo, { 'a.txt': 'staged\nand more\n', 'new.txt': '' });
  hook(repo, 'pre-commit', 'git diff --cached --name-only; git add -A; exit 1');
  const index = readFileSync(join(repo, '.git/index'));
  await expect(commitFiles(core, repo, ['a.txt'])).rejects.toMatchObject({ problem: { detail: 'a.txt' } });
  expect(readFileSync(join(repo, '.git/index'))).toEqual(index);
  expect(readdirSync(join(repo, '.git')).filter((name) => /gatehouse|lock/.test(name))).toEqual([]);
});

test('what a hook changes is named, and a file that was left out is never let in', async () => {
  const { repo, core, git } = await setUp();
  writeFiles(repo, { 'a.txt': 'two\n', 'key.pem': 'secret' });
  hook(repo, 'pre-commit', 'git add .');
  await expect(commitFiles(core, repo, ['a.txt'])).rejects.toThrow('A hook added key.pem');
  expect([git('log', '--format=%s'), git('status', '--porcelain')]).toEqual(['Start', ' M a.txt\n?? key.pem']);

  hook(repo, 'pre-commit', 'echo formatted > a.txt; git add a.txt');
  const { id, warnings } = await commitFiles(core, repo, ['a.txt']);
  expect(warnings).toMatchObject([{ message: `A hook changed what ${id} holds: a.txt` }]);
  expect(git('status', '--porcelain')).toBe('?? key.pem');
});

test('a commit that concludes a merge leaves nothing out', async () => {
  const { machine, repo, core, git } = await setUp();
  git('switch', '-qc', 'side');
  commitAll(machine, repo, { 'a.txt': 'side\n', 'b.txt': 'side\n' });
  git('switch', '-q', 'main');
  git('merge', '--no-ff', '--no-commit', 'side');
  await expect(commitFiles(core, repo, ['a.txt'])).rejects.toThrow('cannot leave files out');
  await commitFiles(core, repo);
  expect([git('rev-parse', 'HEAD^2'), git('status', '--porcelain')]).toEqual([git('rev-parse', 'side'), '']);
});

test("a first commit, from a sub-folder, leaves out a nested repository and respects another git's lock", async () => {
  const { machine, core } = await setUp();
  const repo = join(machine.code, 'new');
  writeFiles(repo, { 'top.txt': '', 'src/a.txt': '' });
  mkdirSync(join(repo, 'vendor'));
  for (const folder of [repo, join(repo, 'vendor')]) machine.git(folder, 'init', '-q');
  const folder = join(repo, 'src');
  expect(await core.branches.status(folder)).toMatchObject({ branch: 'main', lastSubject: '' });
  expect((await core.commits.preview(folder)).warnings).toMatchObject([
    { message: expect.stringContaining('vendor/') },
  ]);
  writeFiles(repo, { '.git/index.lock': '' });
  await expect(commitFiles(core, folder)).rejects.toThrow('Another git command');
  rmSync(join(repo, '.git/index.lock'));
  await commitFiles(core, folder);
  expect(machine.git(repo, 'ls-tree', '-r', '--name-only', 'HEAD')).toBe('src/a.txt\ntop.txt\n');
});
