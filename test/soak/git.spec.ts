// `npm run soak` also kills the real app during commits, merges and the making of worktrees. GIT_KILLS and SEED change how
// often and when.
import * as fc from 'fast-check';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as until } from 'node:timers/promises';
import { expect, query, test } from '../support/app.ts';
import { commitAll, hook } from '../support/git.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';

const KILLS = Number(process.env.GIT_KILLS ?? 60);
const OPERATIONS = ['commit', 'merge', 'create'];
const HOOKS = ['pre-commit', 'commit-msg', 'post-commit', 'pre-merge-commit', 'post-merge'];
const moment = fc.record({ share: fc.noBias(fc.integer({ min: 0, max: 110 })), gitToo: fc.noBias(fc.boolean()) });

/** Enough files that a kill can land among them. */
const version = (label: string) =>
  Object.fromEntries(
    Array.from({ length: 400 }, (_, index) => [`src/${index % 20}/${index}.txt`, `${label} ${index}\n`]),
  );

test(
  `${KILLS} kills leave each git operation done or undone`,
  { tag: '@provokes-errors' },
  async ({ machine, start }) => {
    const repo = machine.repo('shop', { ...version('first'), 'mine.txt': '' });
    const git = (folder: string, ...args: string[]) => machine.git(folder, '--no-optional-locks', ...args).trimEnd();
    let app = await start();
    async function call(method: string, input?: unknown) {
      const result = await app.page.evaluate(([name, value]) => window.gatehouse.call(name, value), [method, input]);
      expect(result.problem).toBeUndefined();
      return result.value;
    }
    const { path } = (await call('createWorktree', { repoPath: repo, base: 'main', branch: 'work' })).worktree;
    const { sessionId } = await call('launch', {
      target: { kind: 'new', repoPath: repo, worktree: path, agentId: 'demo' },
    });
    for (const name of HOOKS) hook(repo, name, 'sleep 0.05');
    const stateOf = (folder: string) => [
      git(folder, 'rev-parse', 'HEAD'),
      git(folder, 'status', '--porcelain'),
      contentsOf(folder),
    ];

    /** Each sets the scene, and returns its call and a check that says whether it was done. */
    const scenes = {
      async commit(label: string) {
        writeFiles(path, { ...version(label), 'mine.txt': `staged ${label}` });
        git(path, 'add', 'mine.txt');
        const before = stateOf(path);
        const { fingerprint } = await call('previewCommit', sessionId);
        function check() {
          const done = git(path, 'log', '-1', '--format=%s') === label;
          expect(stateOf(path)).toEqual(done ? [expect.any(String), 'M  mine.txt', before[2]] : before);
          git(path, 'reset', '-q', '--hard');
          return done;
        }
        return {
          request: ['commit', { sessionId, message: label, fingerprint, paths: Object.keys(version(label)) }],
          check,
        };
      },
      merge(label: string) {
        commitAll(machine, path, { ...version(label), [`new/${label}.txt`]: label });
        git(repo, 'commit', '-q', '--allow-empty', '-m', label);
        writeFiles(repo, { 'mine.txt': `not committed ${label}` });
        const before = stateOf(repo);
        function check() {
          const done = git(repo, 'rev-list', 'main..work') === '';
          const merged = [
            expect.any(String),
            ' M mine.txt',
            { ...contentsOf(path), 'mine.txt': before[2]['mine.txt'] },
          ];
          expect(stateOf(repo)).toEqual(done ? merged : before);
          return done;
        }
        return { request: ['merge', sessionId], check };
      },
      create(label: string) {
        function check() {
          const listed = query(machine, 'SELECT path, branch FROM worktrees');
          const folders = listed.map(([folder]) => folder).sort();
          expect(
            readdirSync(dirname(path))
              .map((name) => join(dirname(path), name))
              .sort(),
          ).toEqual(folders);
          expect(readdirSync(join(repo, '.git/worktrees'))).toHaveLength(listed.length);
          expect(git(repo, 'branch').split('\n')).toHaveLength(listed.length + 1);
          const [made] = listed.find(([, branch]) => branch === label) ?? [];
          if (made) expect(git(made, 'status', '--porcelain')).toBe('');
          return made !== undefined;
        }
        return { request: ['createWorktree', { repoPath: repo, base: 'main', branch: label }], check };
      },
    };

    // A run without a kill shows how long each takes on this machine.
    const lasts = {};
    for (const operation of OPERATIONS) {
      const { request, check } = await scenes[operation](`trial-${operation}`);
      const started = performance.now();
      await call(...request);
      lasts[operation] = performance.now() - started;
      expect(await check()).toBe(true);
    }

    const counts = Object.fromEntries(OPERATIONS.map((name) => [name, { done: 0, undone: 0, recovered: 0 }]));
    const moments = await fc.sample(moment, { numRuns: KILLS, seed: Number(process.env.SEED ?? 20261) });
    for (const [round, { share, gitToo }] of moments.entries()) {
      const operation = OPERATIONS[round % OPERATIONS.length];
      const { request, check } = await scenes[operation](`round-${round}`);
      await app.page.evaluate((args) => void window.gatehouse.call(...args), request);
      await until((lasts[operation] * share) / 100);
      await app.crash();
      if (gitToo) machine.kill(machine.processes());
      const interrupted = query(machine, 'SELECT id FROM intents').length > 0;

      app = await start();
      if (interrupted) await expect(app.page.getByText(/^Gatehouse ended/)).toBeVisible();
      await expect.poll(() => query(machine, 'SELECT kind FROM intents')).toEqual([]);
      expect(machine.processes('', 'GATEHOUSE_OPERATION_')).toEqual([]);
      const leftInGit = readdirSync(join(repo, '.git'), { recursive: true, encoding: 'utf8' });
      expect(
        leftInGit.filter((name) => /\.lock$|gatehouse|MERGE_HEAD/.test(name)),
        `round ${round}`,
      ).toEqual([]);
      counts[operation][check() ? 'done' : 'undone']++;
      if (interrupted) counts[operation].recovered++;
    }
    console.log(`${KILLS} kills: ${JSON.stringify(counts)}`);
    expect(Object.values(counts).reduce((sum, { recovered }) => sum + recovered, 0)).toBeGreaterThan(KILLS / 4);
    git(repo, 'fsck', '--no-dangling');
  },
);
