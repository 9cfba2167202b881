/** @module-tag slow */
import * as fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { gateFor } from '../support/gate.ts';
import { writeFiles } from '../support/machine.ts';

const RUNS = Number(process.env.RUNS ?? 600);
/** Options have fewer forms than lines do. */
const OPTION_RUNS = Math.ceil(RUNS / 2);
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

/** Real programs, each with flags that stand alone, and with flags and the values that they can take. */
const COMMANDS = [
  { words: 'sort', plain: 'rnu', valued: { k: ['1'], t: ['o', 'n'], o: ['leak', 'run'] }, operands: 'src/a.ts' },
  { words: 'sed', plain: 'nEi', valued: { e: ['p', '1d', 'wleak', 'r.env'] }, operands: 'src/a.ts' },
  { words: 'grep', plain: 'nivr', valued: { e: ['r', 'TOKEN'], m: ['1'], A: ['2'] }, operands: '-e. .' },
  { words: 'git clean', plain: 'fdxnq', valued: { e: ['.env', 'n', '-n', 'none'] }, operands: '' },
  { words: 'git diff', plain: 'pw', valued: { S: ['x', 'O'], G: ['.'] }, operands: '' },
  { words: 'cp', plain: 'fvp', valued: { t: ['out', '..', 'src'], S: ['t'] }, operands: 'docs/guide.md out' },
  { words: 'xargs', plain: 'rt', valued: { n: ['1'], a: ['.env'], I: ['r'] }, operands: 'echo' },
];

/** Each flag starts a word or joins the cluster before it, and its value is attached or follows. */
const withOptions = fc.constantFrom(...COMMANDS).chain(({ words, plain, valued, operands }) => {
  const pairs = Object.entries(valued).flatMap(([letter, values]) => values.map((value) => [letter, value]));
  const option = fc.oneof(fc.constantFrom(...[...plain].map((letter) => [letter])), fc.constantFrom(...pairs));
  return fc.array(fc.tuple(option, fc.boolean(), fc.boolean()), { minLength: 1, maxLength: 4 }).map((drawn) => {
    const written = drawn.map(([[letter, value], clustered, attached], at) => {
      const joins = clustered && drawn[at - 1]?.[0].length === 1;
      return `${joins ? '' : ' -'}${letter}${value ? `${attached ? '' : ' '}${value}` : ''}`;
    });
    return `${words}${written.join('')} ${operands}`;
  });
});

test(
  'in real bash, attached and clustered options let nothing change a file or print a secret',
  { timeout: 120_000 + OPTION_RUNS * 50 },
  async () => {
    const { machine, outcome, repo } = await gateFor({
      allow: ['Bash(git clean *)', 'Bash(cp *)'],
      deny: ['Edit(src)'],
    });
    writeFiles(repo, { 'src/a.ts': 'b\na\n', 'out/.keep': '', 'untracked.txt': '' });
    const snapshot = () =>
      readdirSync(machine.code, { recursive: true, withFileTypes: true })
        .map((entry) => ({ path: join(entry.parentPath, entry.name), isFile: entry.isFile() }))
        .filter(({ path, isFile }) => isFile && !/\/(\.git|out)\//.test(path.slice(machine.code.length)))
        .map(({ path }) => [path, readFileSync(path, 'utf8')]);
    const before = snapshot();
    let [allowed, joined] = [0, 0];
    await fc.assert(
      fc.asyncProperty(withOptions, async (command) => {
        if ((await outcome(command)) !== 'allowed') return;
        const { stdout } = spawnSync('bash', ['-c', command], {
          cwd: repo,
          env: { ...machine.env, PATH: '/usr/bin:/bin' },
          input: '',
          encoding: 'utf8',
        });
        [allowed, joined] = [allowed + 1, joined + Number(/ -\w\S/.test(command))];
        expect(stdout).not.toContain('TOKEN=1');
        expect(snapshot()).toEqual(before);
      }),
      { numRuns: OPTION_RUNS, endOnFailure: true },
    );
    expect(allowed / OPTION_RUNS).toBeGreaterThanOrEqual(0.3);
    expect(joined / allowed).toBeGreaterThan(0.3);
  },
);
