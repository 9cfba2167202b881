import * as fc from 'fast-check';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { sandboxedGateFor } from '../support/sandboxed-gate.ts';

const numRuns = Number(process.env.RUNS ?? 100);
const options = { timeout: 60_000 + numRuns * 200 };

const READS = ['ls', 'cat src/a.ts', 'echo done'];
const NEEDS = ['gh pr view 1', 'gh pr comment 1 -b Done', 'docker ps', 'git push', 'ssh web uptime'];
const CODE = ['npm test', './run', 'make', 'python3 tool.py', 'sh run.sh', 'node -e 1', 'source run.sh'];

const SHAPES: ((a: string, b: string) => string)[] = [
  ...['; ', ' && ', ' || ', '\n'].flatMap((between) => [(a, b) => a + between + b, (a, b) => b + between + a]),
  (a) => `( ${a}\n) | tail -1`,
  (a) => `echo "$( ${a}\n)"`,
  (a, b) => `if ${a}\nthen ${b}\nfi`,
  (a) => `for v in 1 2; do ${a}\ndone`,
  (a) => `bash -c ${quote(a)}`,
  (a) => `env CI=1 timeout 9 sh -c ${quote(a)}`,
  (a) => `eval ${quote(a)}`,
];

/** A line that holds one of `inner` at some depth, among commands from `others`. */
const lineAround = (inner: string[], others: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...inner),
      fc.array(fc.tuple(fc.constantFrom(...SHAPES), fc.constantFrom(...others)), { maxLength: 3 }),
    )
    .map(([first, layers]) => layers.reduce((line, [shape, other]) => shape(line, other), first));

const asking = (line: string) => `# outside-sandbox: to try\n${line}`;

test('a line with no hazard and no known need stays inside, unasked', options, async () => {
  const { verdict } = await sandboxedGateFor();
  await fc.assert(
    fc.asyncProperty(lineAround([...CODE, 'eval "$x"'], [...READS, ...CODE]), async (line) => {
      expect(await verdict(line, 'unattended')).toBe('allowed contained');
    }),
    { numRuns },
  );
});

test("no Bash rule lets the repository's code out, wherever it stands in a line", options, async () => {
  const { verdict } = await sandboxedGateFor({ allow: ['Bash', 'Routine', 'ReadGitHub'] });
  await fc.assert(
    fc.asyncProperty(lineAround(CODE, [...READS, ...NEEDS]), async (line) => {
      expect(await verdict(asking(line), 'unattended')).toBe('denied outside');
      expect(await verdict(line, 'unattended')).not.toBe('allowed outside');
    }),
    { numRuns },
  );
});

test('a deny rule or a hazard stops a line in either place, whatever is allowed', options, async () => {
  const { verdict } = await sandboxedGateFor({ allow: ['Bash', 'Outside'], deny: ['Bash(make clean *)'] });
  const lines = lineAround(['make clean', 'git reset --hard', 'rm -rf src', 'cat .env'], [...CODE, ...NEEDS]);
  await fc.assert(
    fc.asyncProperty(lines, fc.boolean(), async (line, leaves) => {
      expect(await verdict(leaves ? asking(line) : line, 'unattended')).toMatch(/^denied/);
    }),
    { numRuns },
  );
});

test('the rules proposed for a crossing allow it next time', options, async () => {
  const { judge, core } = await sandboxedGateFor();
  const connection = fc.record({
    kind: fc.constant('network'),
    host: fc.constantFrom('example.com', 'a.example.com', 'localhost', '192.0.2.7', '2001:db8::1'),
    port: fc.oneof(fc.constantFrom(80, 443), fc.integer({ min: 1, max: 65_535 })),
  });
  let [sessions, accepted] = [0, 0];
  await fc.assert(
    fc.asyncProperty(fc.oneof(connection, lineAround(NEEDS, [...READS, ...CODE])), async (action) => {
      const id = `session ${sessions++}`;
      const { kind, proposals = [] } = await judge(action, 'ask', id);
      expect(kind).toBe('person');
      if (proposals.length === 0) return;
      accepted++;
      core.rules.granted(id, proposals);
      expect(await judge(action, 'ask', id)).toMatchObject({ outcome: 'allowed', by: 'grant' });
    }),
    { numRuns },
  );
  expect(accepted).toBeGreaterThan(numRuns * 0.8);
});

test('a file tool writes unasked exactly where its path really leads inside', options, async () => {
  const { verdict, write, machine, repo } = await sandboxedGateFor();
  const [near, editor] = [join(machine.code, 'near'), join(repo, '.vscode')];
  const folders = [repo, join(repo, 'src'), editor, near, machine.code];
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  for (const folder of folders) folders.forEach((to, index) => symlinkSync(to, join(folder, `link${index}`)));
  const step = fc.constantFrom('link0', 'link1', 'link2', 'link3', 'link4', 'link1/..', 'link3/..', '.');
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 4 }), async (steps) => {
      const named = [repo, ...steps].join('/');
      const inside = [repo, join(repo, 'src')].includes(realpathSync.native(named));
      expect(await verdict(write(`${named}/new.txt`), 'unattended')).toBe(inside ? 'allowed contained' : 'denied');
    }),
    { numRuns },
  );
});
