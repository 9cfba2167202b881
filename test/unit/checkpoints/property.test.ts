/** @module-tag slow */
import * as fc from 'fast-check';
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isChosenByDefault } from '../../../shared/changes.ts';
import { everyByte, tracked } from '../../support/checkpoints.ts';
import { writeFiles } from '../../support/machine.ts';

// Each run starts about a hundred git commands. RUNS draws more of them.
vi.setConfig({ testTimeout: 5000 * Number(process.env.RUNS ?? 30) });

const LINES = Array.from({ length: 12 }, (_, line) => `line ${line}\r\n`).join('');
const NAMES = ['a', 'a/b', 'a/b/c', 'sp ace', 'naïve\t"q"\n', '-flag', ':(top)*', 'lib/x', 'text'];
const CONTENT_ACTS = ['write', 'write', 'append', 'remove', 'link', 'chmod'];

const changeOf = (acts: string[]) =>
  fc.record({
    name: fc.constantFrom(...NAMES),
    act: fc.constantFrom(...acts),
    content: fc.oneof(fc.uint8Array(), fc.constantFrom(LINES, `first\n${LINES}`, '$Id: x $\n', '')),
    mode: fc.constantFrom(0o600, 0o644, 0o755, 0o660),
  });
const changes = (acts: string[], minLength = 0) => fc.array(changeOf(acts), { minLength, maxLength: 5 });

function apply(repo: string, { name, act, content, mode }) {
  const path = join(repo, name);
  const kindOf = (each: string) => lstatSync(each, { throwIfNoEntry: false });
  if (act === 'ignore')
    return writeFileSync(join(repo, '.gitignore'), mode === 0o600 ? '' : `/${name.split('/')[0]}\n`);
  for (let up = repo, parts = name.split('/').slice(0, -1); parts.length > 0;) {
    up = join(up, parts.shift());
    if (!kindOf(up)?.isDirectory()) rmSync(up, { force: true });
    mkdirSync(up, { recursive: true });
  }
  if (kindOf(path)?.isFile() && act === 'chmod') return chmodSync(path, mode);
  if (kindOf(path)?.isFile() && act === 'append') return appendFileSync(path, 'more\n');
  rmSync(path, { recursive: true, force: true });
  if (act === 'remove') return;
  if (act === 'link') return symlinkSync(mode === 0o600 ? dirname(repo) : 'nowhere', path);
  if (act === 'clone')
    return writeFiles(path, {
      '.git/HEAD': 'ref: refs/heads/main\n',
      '.git/objects/x': '',
      '.git/refs/x': '',
      b: 'cloned',
    });
  writeFileSync(path, content);
  chmodSync(path, mode);
  if (act === 'huge') truncateSync(path, 101 * 2 ** 20);
}

const differing = (a, b) =>
  [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((path) => a[path] !== b[path]).sort();

test('a turn that nothing followed is undone and redone byte for byte, whatever git would convert', async () => {
  const { repo, turn, undo } = await tracked({ '.gitattributes': '* text=auto eol=crlf ident\n' });
  await fc.assert(
    fc.asyncProperty(changes(CONTENT_ACTS, 1), async (steps) => {
      const before = everyByte(repo);
      const id = await turn(() => steps.forEach((step) => apply(repo, step)));
      const after = everyByte(repo);
      if (differing(before, after).length === 0) return;
      const restore = await undo(id);
      expect(everyByte(repo)).toEqual(before);
      await undo(restore);
      expect(everyByte(repo)).toEqual(after);
    }),
    { numRuns: Number(process.env.RUNS ?? 8) },
  );
});

test("among a person's changes, undo changes only what it listed, and redo restores every byte", async () => {
  const { repo, turn, preview, undo } = await tracked({ text: LINES, 'lib/x': LINES });
  const acts = [...CONTENT_ACTS, 'ignore', 'clone', 'huge'];
  const scenario = fc.record({
    earlier: changes(acts),
    agent: changes(acts, 1),
    later: changes(acts),
    reach: fc.constantFrom('turn', 'turn', 'since'),
    ticksAll: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ earlier, agent, later, reach, ticksAll }) => {
      earlier.forEach((step) => apply(repo, step));
      const start = everyByte(repo);
      const id = await turn(() => agent.forEach((step) => apply(repo, step)));
      const end = everyByte(repo);
      later.forEach((step) => apply(repo, step));
      const before = everyByte(repo);

      const { files } = await preview(id, reach);
      const chosen = files.filter((file) => (ticksAll ? file.status !== 'blocked' : isChosenByDefault(file)));
      const paths = chosen.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path)).sort();
      const restore = await undo(id, { reach, paths: chosen.map(({ path }) => path) }).catch((error) => {
        expect(error.message).toMatch(/^(No file is chosen|Nothing was restored, because)/);
      });
      const after = everyByte(repo);
      expect(differing(before, after)).toEqual(restore ? paths : []);
      if (!restore) return;
      if (reach === 'turn' && !ticksAll) expect(differing(start, end)).toEqual(expect.arrayContaining(paths));
      await undo(restore);
      expect(everyByte(repo)).toEqual(before);
    }),
    { numRuns: Number(process.env.RUNS ?? 15) },
  );
});
