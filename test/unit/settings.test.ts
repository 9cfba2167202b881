import * as fc from 'fast-check';
import { lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editSettings, parseSettings } from '../../main/settings/settings-text.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

const TYPED =
  '// mine\n{\n  "roots": [\n    "~/a", // work\n    "~/b", /* play */\n  ],\n  // later\n  "wallpaper": "plaid",\n}\n';

test.each([
  ['{\n"roots": ["a"]\n"requireGit": true}', 3, /comma is missing/],
  ['{\r\n\r\n"roots": ["C:\\code"]}', 3, /backslash/],
  ['{\n“roots”: []}', 2, /straight double quotes/],
  ['{"rules": {\n"deny": ["Bash"],\n"deny": []}}', 3, /"deny" is set twice/],
  ['{\n"allowUnattended": "yes"}', 2, /"allowUnattended" has the wrong value/],
  ['[]', 1, /the file has the wrong value/],
])('a fault is named with its line: %j', (text, line, fault) => {
  expect(parseSettings(text)).toEqual({ ok: false, line, fault: expect.stringMatching(fault) });
});

test.each(['', '  \n', '// nothing yet'])('an empty file is fine and can be edited: %j', (text) => {
  expect(parseSettings(text).ok).toBe(true);
  expect(parseSettings(editSettings(text, ['maxConcurrent'], 3)).values.maxConcurrent).toBe(3);
});

test('any run of edits keeps comments and unknown keys, and reads back', () => {
  const edit = fc.oneof(
    fc.tuple(fc.constant(['roots']), fc.subarray(['~/a', '~/b', 'C:\\c "d"'])),
    fc.tuple(fc.constant(['agents', 'claude', 'model']), fc.option(fc.string(), { nil: undefined })),
    fc.tuple(fc.constant(['maxConcurrent']), fc.option(fc.integer({ min: 1, max: 99 }), { nil: undefined })),
  );
  return fc.assert(
    fc.property(fc.array(edit, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), (edits, eol) => {
      let text = TYPED.replaceAll('\n', eol);
      for (const [key, value] of edits) {
        text = editSettings(text, key, value);
        const read = key.reduce((values, name) => values?.[name], parseSettings(text).values);
        if (value !== undefined) expect([read].flat().sort()).toEqual([value].flat().sort());
        expect(parseSettings(text).ok).toBe(true);
      }
      for (const kept of ['// mine', '// work', '/* play */', '// later', '"wallpaper": "plaid"'])
        expect(text).toContain(kept);
    }),
  );
});

test.each(['utf8', 'utf16le'] as const)('a %s file with a BOM is saved as it was encoded', async (encoding) => {
  const machine = testMachine();
  const file = join(machine.data, 'settings.json');
  writeFileSync(file, `\uFEFF${TYPED}`, encoding);
  const { settings } = await startCore(machine);
  await settings.change(['maxConcurrent'], 2);
  expect(settings.values).toMatchObject({ roots: ['~/a', '~/b'], maxConcurrent: 2 });
  expect(readFileSync(file, encoding)).toMatch(/^\uFEFF\/\/ mine/);
});

test('a linked file stays a link, and edits of its target are seen', async () => {
  const machine = testMachine();
  const file = join(machine.data, 'settings.json');
  writeFiles(machine.home, { 'dotfiles/gatehouse.json': {} });
  rmSync(file);
  symlinkSync(join(machine.home, 'dotfiles/gatehouse.json'), file);
  const { settings } = await startCore(machine);
  await settings.change(['maxConcurrent'], 2);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  writeFiles(machine.home, { 'dotfiles/gatehouse.json': { maxConcurrent: 5 } });
  await until(() => settings.values.maxConcurrent === 5);
});

test('a broken file is never overwritten and loosens nothing, also after a restart', async () => {
  const machine = testMachine();
  machine.settings({
    allowUnattended: true,
    requireGit: false,
    maxConcurrent: 2,
    rules: { allow: ['Bash'], deny: ['Read(**/.env)'] },
  });
  await (await startCore(machine)).close();
  writeFiles(machine.data, { 'settings.json': '{ oops' });
  const { settings } = await startCore(machine);
  expect(settings.values).toMatchObject({
    allowUnattended: false,
    requireGit: true,
    maxConcurrent: 2,
    rules: { allow: [], deny: ['Read(**/.env)'] },
  });
  await expect(settings.change(['maxConcurrent'], 3)).rejects.toThrow(/line 1/);
  expect(readFileSync(join(machine.data, 'settings.json'), 'utf8')).toBe('{ oops');
});
