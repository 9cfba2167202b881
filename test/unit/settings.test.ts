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

test.each([
  { 'rules.deny': ['Bash(rm *)'] },
  { Rules: { deny: ['Bash(rm *)'] } },
  { permissions: { deny: ['Bash(rm *)'], allow: ['Bash'] } },
  { rules: { Deny: ['Bash(rm *)'], alow: ['Bash'] } },
  { rules: { denied: 'Bash(rm *)' } },
  { rules: { deny: [], denny: ['Bash(rm *)'] } },
  { 'rules ': { 'deny ': ['Bash(rm *)'] } },
  { deny: ['Bash(rm *)'], allow: ['Bash'] },
  { disallowedTools: ['Bash(rm *)'] },
])('a deny rule holds under a wrong key, which is pointed out, and an allow rule does not: %j', (file) => {
  const { values, unknownKeys } = parseSettings(JSON.stringify(file));
  expect(values.rules).toEqual({ deny: ['Bash(rm *)'], ask: [], allow: [] });
  expect(unknownKeys).toContainEqual(expect.stringContaining('write "deny" inside "rules".'));
  expect(parseSettings('{}').values.rules.deny).toEqual([]);
});

test("one repository's rules and hidden paths hold under a wrong key too", () => {
  const file = {
    repo_rules: { '~/a.b': { ask: ['Edit'] } },
    repoRules: { '~/c': { permissions: { deny: ['Bash'] } } },
    sandbox: { hiden: ['~/private'], writeable: ['~'] },
  };
  expect(parseSettings(JSON.stringify(file)).values).toMatchObject({
    repoRules: { '~/a.b': { ask: ['Edit'] }, '~/c': { deny: ['Bash'] } },
    sandbox: { hidden: ['~/private'], writable: [] },
  });
});

test('an unknown key is named with its line and its likely meaning, and a known one never is', () => {
  const text = `{
    "$schema": "x", "agents": {"any.name": {"env": {"deny": "1"}}}, "worktreeFiles": {"~/a": [".env"]},
    "wallpaper": {"deny": 1},
    "allow_unattended": true,
    "guardian": {"timeout": 5, "modle": "m"}
  }`;
  expect(parseSettings(text)).toMatchObject({
    values: { allowUnattended: false },
    unknownKeys: [
      'Line 3: "wallpaper" is not a setting, and is ignored.',
      'Line 4: "allow_unattended" is not a setting, and is ignored. Did you mean "allowUnattended"?',
      'Line 5: "timeout" inside "guardian" is not a setting, and is ignored.',
      'Line 5: "modle" inside "guardian" is not a setting, and is ignored. Did you mean "model" inside "guardian"?',
    ],
  });
});

test('no unknown key, whatever it holds, breaks the file or allows anything', () => {
  const key = fc.constantFrom(
    'Rules',
    'permissions',
    'rules.allow',
    'allow',
    'deny',
    'RepoRules',
    '__proto__',
    'constructor',
    'x',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(['Bash'], 'Bash', 1, null, [{}]),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, value, { maxKeys: 4 }), (file) => {
      const { rules, repoRules } = parseSettings(JSON.stringify(file)).values;
      expect([rules, ...Object.values(repoRules)].flatMap(({ allow }) => allow)).toEqual([]);
    }),
  );
});

test('a rule under a wrong key cannot be revoked without a word', async () => {
  const machine = testMachine();
  machine.settings({ permissions: { deny: ['Bash(rm *)'] } });
  const { rules, settings } = await startCore(machine);
  expect(settings.state).toMatchObject({ unknownKeys: [expect.stringContaining('"permissions"')] });
  await expect(rules.revoke((await rules.list())[0])).rejects.toThrow(/not a setting/);
});

test.each([
  ['empty', (file) => writeFileSync(file, '')],
  ['empty', (file) => writeFileSync(file, '\uFEFF\r\n')],
  ['missing', (file) => rmSync(file)],
])('a file that held rules and is now %s is reported, loosens nothing, and can be had back', async (word, damage) => {
  const machine = testMachine();
  const rules = { allow: ['Bash(ls *)'], ask: [], deny: ['Bash(rm *)'] };
  machine.settings({ rules });
  await (await startCore(machine)).close();
  damage(join(machine.data, 'settings.json'));
  const { settings } = await startCore(machine);
  expect(settings.state).toMatchObject({
    problem: { message: expect.stringContaining(word) },
    values: { rules: { ...rules, allow: [] } },
  });
  await settings.ensureExists();
  expect(settings.state).toEqual({ file: expect.any(String), values: expect.objectContaining({ rules }) });
});
