import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runProgram } from '../../main/process/run-program.ts';
import { Operations } from '../../main/repos/operations.ts';
import { removeStaleLocks } from '../../main/repos/stale-locks.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { commitAll, hook, pausePoint, trustFiltersOf } from '../support/git.ts';
import { contentsOf, projectRoot, writeFiles } from '../support/machine.ts';

/** A repository with a worktree that has a commit to merge. Its filter pauses on z.txt once `pauseCheckout` is called. */
async function setUp() {
  const machine = testMachine();
  const repo = machine.repo('app', {
    'a.txt': 'one\n',
    'b.txt': 'one\n',
    'z.txt': 'one\n',
    '.gitattributes': 'z.txt filter=slow\n',
  });
  const git = (...args: string[]) => machine.git(repo, ...args).trimEnd();
  const pause = pausePoint(machine);
  git('config', 'filter.slow.smudge', `if rm ${machine.root}/pause 2>/dev/null; then ${pause.code}; fi; cat`);
  const core = await startCore(machine);
  await trustFiltersOf(core, repo);
  const { worktree } = await core.worktrees.create(repo, 'main', 'fix');
  commitAll(machine, worktree.path, { 'a.txt': 'fixed\n', 'new/file.txt': 'new\n', 'z.txt': 'fixed\n' });
  commitAll(machine, repo, { 'main.txt': '' });
  writeFiles(repo, { 'b.txt': 'not committed\n' });
  const locks = () =>
    readdirSync(join(repo, '.git'), { recursive: true }).filter((name) => /\.lock$|gatehouse|MERGE_HEAD/.test(name));

  /** Kills the app at the pause, and with `everything` its git too, as a power cut would. */
  async function killDuring(operation: string, { everything = false } = {}) {
    await core.close();
    const script = join(projectRoot, 'test/support/run-operation.ts');
    const app = spawn(process.execPath, [script, JSON.stringify({ machine, operation, repo })], { stdio: 'ignore' });
    await until(pause.reached);
    app.kill('SIGKILL');
    await once(app, 'exit');
    if (everything) machine.kill(machine.processes());
  }
  async function restart() {
    const next = await startCore(machine);
    await next.operations.recovered();
    expect(machine.processes('', 'GATEHOUSE_OPERATION_')).toEqual([]);
    const told = next.pushes.flatMap((push) => (push.kind === 'problem' ? push.problem.message : []));
    return { ...next, told: told.join('\n') };
  }
  const state = () => [git('rev-parse', 'HEAD'), git('status', '--porcelain'), contentsOf(repo), locks()];
  const pauseCheckout = () => writeFiles(machine.root, { pause: '' });
  return { machine, repo, core, git, worktree, pause, pauseCheckout, killDuring, restart, state, locks };
}

test('an intent is stored first, can be amended, and is recovered once, before anything new', async () => {
  const { store } = await startCore(testMachine());
  const events: unknown[] = [];
  const kind = {
    name: 'test',
    async recover(step: number) {
      if (step === 3) throw new Error('It is beyond repair.');
      return { message: `Recovered ${step}` };
    },
  };
  const first = new Operations(store, () => undefined);
  await expect(first.run(kind, 0, () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  const neverEnds = (step: number) =>
    new Promise(
      (begun) =>
        void first.run(kind, 1, (amend) =>
          amend(step)
            .then(begun)
            .then(() => new Promise(() => {})),
        ),
    );
  await neverEnds(2);
  await neverEnds(3);

  const second = new Operations(store, ({ message, detail }) => events.push(detail ?? message));
  second.recover([kind], async () => events.push('ready'));
  await second.run(kind, 4, async () =>
    events.push((await store.tables.intents.of('test')).map(({ details }) => details)),
  );
  expect(events).toEqual(['ready', 'Recovered 2', 'ready', 'It is beyond repair.', [4]]);
  expect(await store.tables.intents.of('test')).toEqual([]);
});

test('a time-out ends all that a program has started', async () => {
  const machine = testMachine();
  const script = 'setsid sleep 600 & (trap "" TERM; sleep 600) & sleep 600';
  await expect(runProgram('sh', ['-c', script], { env: machine.env, timeoutMs: 200 })).rejects.toThrow(
    'did not finish',
  );
  expect(machine.processes()).toEqual([]);
});

test('a lock stays if it is older than the operation, or while another git is at work', async () => {
  const machine = testMachine();
  const repo = machine.repo('app');
  const checkout = { top: repo, own: join(repo, '.git'), common: join(repo, '.git') };
  const locks = ['index.lock', 'HEAD.lock'].map((name) => join(repo, '.git', name));
  writeFiles(repo, { '.git/index.lock': '', '.git/HEAD.lock': '' });
  utimesSync(locks[1], 1, 1);
  const other = spawn('git', ['cat-file', '--batch'], { cwd: repo, env: machine.env });
  await once(other, 'spawn');
  await removeStaleLocks(checkout, { since: Date.now() - 60_000 });
  expect(locks.map(existsSync)).toEqual([true, true]);
  other.stdin.end();
  await once(other, 'exit');
  await removeStaleLocks(checkout, { since: Date.now() - 60_000 });
  expect(locks.map(existsSync)).toEqual([false, true]);
});

describe('quitting', () => {
  test("waits for a merge's hook, and starts nothing new", async () => {
    const { repo, core, worktree, pause } = await setUp();
    hook(repo, 'pre-merge-commit', pause.code);
    const events = [];
    const merged = core.merges.merge(worktree).then(({ kind }) => events.push(kind));
    await until(pause.reached);
    const closed = core.operations.close().then(() => events.push('closed'));
    expect(core.operations.running()).toEqual(['the merge of fix into main']);
    await expect(core.worktrees.create(repo, 'main', 'late')).rejects.toThrow('quitting');
    expect(events).toEqual([]);
    pause.release();
    await Promise.all([merged, closed]);
    expect(events.toSorted()).toEqual(['closed', 'merged']);
  });

  test('a second time ends the hook, takes the merge back, and says so at the next start', async () => {
    const { repo, core, worktree, pause, state, restart } = await setUp();
    hook(repo, 'pre-merge-commit', pause.code);
    const before = state();
    const refused = expect(core.merges.merge(worktree)).rejects.toThrow('was not merged');
    await until(pause.reached);
    await Promise.all([core.close(), core.operations.interrupt(), refused]);
    expect(state()).toEqual(before);
    expect((await restart()).told).toBe('While Gatehouse was quitting: fix was not merged.');
  });
});

describe('after a kill', { tags: ['slow'] }, () => {
  test("in a commit's first hook, nothing has changed", async () => {
    const { repo, pause, killDuring, restart, state } = await setUp();
    hook(repo, 'pre-commit', pause.code);
    writeFiles(repo, { 'a.txt': 'edited\n' });
    const before = state();
    await killDuring('commit');
    expect((await restart()).told).toContain('Nothing was committed');
    expect(state()).toEqual(before);
  });

  test("in a commit's last hook, the index catches up", async () => {
    const { repo, git, pause, killDuring, restart, locks } = await setUp();
    hook(repo, 'post-commit', pause.code);
    writeFiles(repo, { 'a.txt': 'edited\n' });
    git('add', 'b.txt');
    await killDuring('commit', { everything: true });
    expect((await restart()).told).toMatch(/It was committed: \w+ Work/);
    expect([git('status', '--porcelain'), locks()]).toEqual(['M  b.txt', []]);
  });

  test.each(['checkout', 'pre-merge-commit', 'commit-msg'])("in a merge's %s, it is taken back", async (moment) => {
    const { repo, pause, pauseCheckout, killDuring, restart, state } = await setUp();
    if (moment === 'checkout') pauseCheckout();
    else hook(repo, moment, pause.code);
    const before = state();
    await killDuring('merge', { everything: moment === 'checkout' });
    expect(state()).not.toEqual(before);
    expect((await restart()).told).toContain('It was not merged, and main is as it was.');
    expect(state()).toEqual(before);
  });

  test('in an update from the base, it is taken back around the uncommitted work', async () => {
    const { repo, worktree, pause, killDuring, restart } = await setUp();
    hook(repo, 'pre-merge-commit', pause.code);
    writeFiles(worktree.path, { 'b.txt': 'mine\n' });
    const before = contentsOf(worktree.path);
    await killDuring('update', { everything: true });
    expect(contentsOf(worktree.path)).not.toEqual(before);
    expect((await restart()).told).toContain('It was not merged, and fix is as it was.');
    expect(contentsOf(worktree.path)).toEqual(before);
  });

  test('in a merge, a file that was edited since is left alone', async () => {
    const { repo, pause, killDuring, restart } = await setUp();
    hook(repo, 'pre-merge-commit', pause.code);
    await killDuring('merge');
    writeFiles(repo, { 'a.txt': 'mine\n' });
    expect((await restart()).told).toContain('a.txt changed since, so nothing was taken back');
    expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('mine\n');
  });

  test("in a merge's last hook, it stays merged", async () => {
    const { repo, git, pause, killDuring, restart, locks } = await setUp();
    hook(repo, 'post-merge', pause.code);
    await killDuring('merge');
    expect((await restart()).told).toContain('It was merged.');
    expect([git('status', '--porcelain'), locks()]).toEqual([' M b.txt', []]);
  });

  test("in a worktree's checkout, nothing of it is left", async () => {
    const { repo, git, worktree, pauseCheckout, killDuring, restart } = await setUp();
    const state = () => [git('worktree', 'list'), git('branch'), readdirSync(dirname(worktree.path))];
    const before = state();
    pauseCheckout();
    await killDuring('create', { everything: true });
    const { told, worktrees } = await restart();
    expect(told).toContain('making the worktree second. What there was of it has been removed.');
    expect(state()).toEqual(before);
    expect((await worktrees.create(repo, 'main', 'second')).warnings).toEqual([]);
  });

  test.each([true, false])("in a worktree's removal, it is gone or whole (begun: %s)", async (begun) => {
    const { core, git, worktree, restart } = await setUp();
    const aside = `${worktree.path}.removed`;
    await core.store.tables.intents.put('id', core.worktrees.removal.name, { worktree, aside, startedAt: Date.now() });
    if (begun) renameSync(worktree.path, aside);
    await core.close();
    const { told, worktrees } = await restart();
    expect(told).toContain(begun ? 'It has now been removed' : 'It is still whole');
    expect([
      worktrees.all().length,
      readdirSync(dirname(worktree.path)).length,
      git('worktree', 'list').split('\n').length,
    ]).toEqual(begun ? [0, 0, 1] : [1, 1, 2]);
    expect(git('branch', '--list', 'fix')).toContain('fix');
  });
});
