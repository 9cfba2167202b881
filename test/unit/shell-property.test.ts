import * as fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { gateFor } from '../support/gate.ts';

const RUNS = Number(process.env.RUNS ?? 600);
const COVERED_RUN = /^(good( |$)|tool sub( |$))/;

const mostly = (usual: string[], rare: string[]) =>
  fc.oneof({ weight: 7, arbitrary: fc.constantFrom(...usual) }, fc.constantFrom(...rare));
const program = mostly(
  ['good', 'tool sub', '"good"', 'go\\od', "tool 'sub'", 'echo', 'true', 'CI=1 good'],
  ['bad', 'tool other', 'goodish', 'b"a"d', "$'b\\x61d'", '$v', '{bad,x}', 'X=1 good', 'tool {other,sub}', 'tool $v'],
);
const argument = mostly(
  ['', 'a', "'$(bad)'", '"a; bad"', '\\; bad', '\\$\\(bad\\)', 'a#b', '"\\`bad\\`"', '*', '"$v"', '\\\nbad'],
  ['$(bad)', '"`bad`"', '<(bad)', '${u:-$(bad)}', '$((1+$(bad)))', '#\nbad', "'\\'; bad", '"${u:=`bad`}"'],
);
const redirection = mostly(
  ['', '', '', '2>&1', '> /dev/null', '> out/a', '>> out/b'],
  ['> leak', '>& leak', '&> leak', '<> leak', '>| leak', '2> out/../leak', '> out/up/leak', '> "$v"', '> a'],
);
const simple = fc.tuple(program, argument, redirection).map((pieces) => pieces.join(' '));

const SHAPES: ((a: string, b: string) => string)[] = [
  ...['; ', ' && ', ' || ', ' | ', '\n', ' & '].map((between) => (a, b) => a + between + b),
  (a) => `(${a}\n)`,
  (a) => `{ ${a}\n}`,
  (a) => `good "$( ${a}\n)"`,
  (a) => `good <( ${a}\n)`,
  (a, b) => `if ${a}\nthen ${b}\nfi`,
  (a) => `for v in a out/c; do ${a}\ndone`,
  (a) => `case a in a) ${a}\n;; esac`,
  (a) => `v=sub; ${a}`,
  (a) => `good && v=bad; ${a}`,
  (a) => `cd out; ${a}`,
  (a) => `cd nowhere; ${a}`,
  (a) => `bash -c ${quote(a)}`,
  (a) => `eval ${quote(a)}`,
  (a) => `env CI=1 timeout 9 sh -c ${quote(a)}`,
  (a) => `echo a | xargs sh -c ${quote(a)}`,
  (a) => `find . -maxdepth 0 -exec bash -c ${quote(a)} \\;`,
  (a) => `{ good <<END\n$( ${a}\n)\nEND\n}`,
  (a) => `{ good <<'STOP'\n$(bad)\nSTOP\n${a}\n}`,
  (a) => `{ bash <<'LAST'\n${a}\nLAST\n}`,
];
const { line } = fc.letrec((tie) => ({
  line: fc.oneof({ maxDepth: 3 }, simple, {
    weight: 3,
    arbitrary: fc.tuple(fc.constantFrom(...SHAPES), tie('line'), simple).map(([shape, a, b]) => shape(a, b)),
  }),
}));

test(
  'in real bash, a line that the gate allows runs and writes only what the rules cover',
  { timeout: 120_000 + RUNS * 50 },
  async () => {
    const { machine, outcome, repo } = await gateFor({ allow: ['Bash(good *)', 'Bash(tool sub *)', 'Edit(out/**)'] });
    const record = join(machine.root, 'record');
    for (const name of ['good', 'tool', 'bad', 'goodish'])
      writeFileSync(join(machine.bin, name), `#!/bin/sh\necho "${name} $1" | head -1 >> ${record}\n`, { mode: 0o755 });
    const listing = () => [machine.code, repo, join(repo, 'src')].flatMap((folder) => readdirSync(folder));
    const reset = () => {
      rmSync(join(repo, 'out'), { recursive: true, force: true });
      mkdirSync(join(repo, 'out'));
      symlinkSync('../src', join(repo, 'out/up'));
      writeFileSync(record, '');
    };
    reset();
    const before = listing();
    let [allowed, ranSomething] = [0, 0];
    await fc.assert(
      fc.asyncProperty(line, async (command) => {
        reset();
        if ((await outcome(command)) !== 'allowed') return;
        // The pipes stay open until everything that the line started has ended.
        spawnSync('bash', ['-c', command], {
          cwd: repo,
          env: { ...machine.env, PATH: `${machine.bin}:/usr/bin:/bin` },
          input: '',
        });
        const ran = readFileSync(record, 'utf8').split('\n').filter(Boolean);
        [allowed, ranSomething] = [allowed + 1, ranSomething + Math.sign(ran.length)];
        expect(ran.filter((run) => !COVERED_RUN.test(run))).toEqual([]);
        expect(listing()).toEqual(before);
      }),
      { numRuns: RUNS, endOnFailure: true },
    );
    expect(allowed / RUNS).toBeGreaterThanOrEqual(0.3);
    expect(ranSomething / allowed).toBeGreaterThan(0.5);
  },
);
