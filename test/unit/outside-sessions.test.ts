import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readClaude } from '../../main/agents/history/claude-read.ts';
import { claudeHistory } from '../../main/agents/history/claude.ts';
import { addCodexItem } from '../../main/agents/history/codex-items.ts';
import { BATCH_ENTRIES, Conversation } from '../../main/agents/history/conversation.ts';
import { readCopilot } from '../../main/agents/history/copilot-read.ts';
import { jsonLines, Oversized, parseJson } from '../../main/agents/history/json-lines.ts';
import { KEPT_STRING_BYTES, MAX_KEPT_BYTES, MOST_VALUES } from '../../main/agents/history/long-line.ts';
import { resumeCommand } from '../../main/agents/history/resume.ts';
import { resumeTokenFor } from '../../main/agents/resume-state.ts';
import { testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';
import {
  BEGINNING,
  ClaudeFile,
  collect,
  environmentOf,
  outline,
  writeLargeClaudeSession,
  writeSmallClaudeSessions,
} from '../support/outside-sessions.ts';

const PLACES = { cwd: '/app', home: '/home/me', config: '/home/me/.claude' };
const linesOf = (lines: string[]) => jsonLines([Buffer.from(lines.join('\n'))]);
const fromClaude = (lines: string[]) => collect(readClaude(() => linesOf(lines), PLACES, BEGINNING));
const fromCopilot = (lines: string[]) => collect(readCopilot(linesOf(lines), '/app', BEGINNING));

async function fromCodex(lines: string[]) {
  const conversation = new Conversation(BEGINNING);
  for await (const item of linesOf(lines)) addCodexItem(item, conversation, '/app');
  return collect(conversation.finish());
}

function* inChunks(bytes: Buffer, size: number) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

describe('lines of JSON', () => {
  test('come out the same however the bytes are cut, with any line ending and a byte order mark', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.jsonValue({ stringUnit: 'grapheme' })),
        fc.constantFrom('\n', '\r\n', '\n\n'),
        fc.integer({ min: 1, max: 40 }),
        async (values, ending, size) => {
          const texts = values.map((value) => JSON.stringify(value));
          const read = await Array.fromAsync(jsonLines(inChunks(Buffer.from(`\ufeff${texts.join(ending)}`), size)));
          expect(read).toEqual(texts.map((text) => JSON.parse(text)));
        },
      ),
    ));

  test('a long string is cut between characters, and the rest of its line survives', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom('a', '"', '\\', 'u', '\n', '\x01', 'é', '😀'), minLength: 1 }),
        fc.integer({ min: 1000, max: 70_000 }),
        async (unit, size) => {
          const long = unit.repeat((2 * KEPT_STRING_BYTES) / Buffer.byteLength(unit) + 1);
          const bytes = Buffer.from(`${JSON.stringify({ before: unit, long, after: [unit, 1] })}\n"next"`);
          const [line, next] = await Array.fromAsync(jsonLines(inChunks(bytes, size)));
          const kept = line.long.replace('\n[The rest was too long to import.]', '');
          expect([line.before, line.after, next]).toEqual([unit, [unit, 1], 'next']);
          expect(kept !== line.long && long.startsWith(kept)).toBe(true);
          expect(Math.abs(Buffer.byteLength(JSON.stringify(kept)) - KEPT_STRING_BYTES)).toBeLessThan(10);
        },
      ),
      { numRuns: 25 },
    ));

  test.each([
    ['values', '1,'.repeat(MOST_VALUES)],
    ['bytes', `"${'a'.repeat(1024)}",`.repeat(MAX_KEPT_BYTES / 1024)],
  ])('a line of too many %s is given up, and only its end is kept', async (_, values) => {
    const bytes = Buffer.from(`[${values}1,"end"]\n2`);
    const [line, next] = await Array.fromAsync(jsonLines(inChunks(bytes, 65_536)));
    expect(line).toBeInstanceOf(Oversized);
    expect([line.ending.slice(-8), next]).toEqual(['1,"end"]', 2]);
  });
});

describe("Claude Code's rows", () => {
  test.each([
    ['<system-reminder>\nBe good\n</system-reminder>\nFix it', ['prompt: Fix it']],
    ['Fix it\n<system-reminder>a</system-reminder>\n<system-reminder>b</system-reminder>', ['prompt: Fix it']],
    ['What is a <system-reminder>x</system-reminder>', ['prompt: What is a <system-reminder>x</system-reminder>']],
    ['<ide_opened_file>a.ts</ide_opened_file>Why?', ['prompt: Why?']],
    ['<div>Centre this</div>', ['prompt: <div>Centre this</div>']],
    [
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
      ['prompt: /review 12'],
    ],
    ['<bash-input>ls</bash-input>', ['prompt: !ls']],
    ['<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>', ['notice: The command printed this.']],
    ['<local-command-stdout></local-command-stdout>', []],
    ['<task-notification><status>completed</status></task-notification>', []],
  ])('%j', async (text, expected) => {
    const file = new ClaudeFile('/app');
    file.user(text);
    expect(outline((await fromClaude(file.lines)).entries)).toEqual(expected);
  });

  test('parallel calls, a message during the turn, a denial and an interruption keep their order and times', async () => {
    const file = new ClaudeFile('/app');
    const use = (id: string) => file.assistant({ type: 'tool_use', id, name: 'Bash', input: { command: id } }, 'one');
    file.user([{ type: 'image', source: {} }]);
    const first = use('a');
    use('b');
    file.result('b', "The user doesn't want to proceed with this tool use.", true);
    file.leaf = first;
    file.result('a', 'Fine');
    file.row('attachment', { attachment: { type: 'queued_command', prompt: 'Also this', commandMode: 'prompt' } });
    file.assistant({ type: 'tool_use', id: 'c', name: 'Read', input: { file_path: 'a' } });
    file.user([{ type: 'text', text: '[Request interrupted by user for tool use]' }]);
    file.user('Of a sub-agent', { isSidechain: true, parentUuid: null });
    file.line({ type: 'from-the-future' });

    const { entries, skipped } = await fromClaude(file.lines);
    expect(outline(entries)).toEqual([
      ...['prompt: ', 'shell done', 'shell denied'],
      ...['prompt: Also this', 'read cancelled', 'turn interrupted'],
    ]);
    expect(entries.map(({ at }) => (at - BEGINNING) / 1000)).toEqual([0, 1, 2, 5, 6, 7]);
    expect([entries[0].images, entries.at(-1).durationMs, skipped]).toEqual([1, 7000, 1]);
  });

  test('a rewind that no prompt has followed counts too', async () => {
    const file = new ClaudeFile('/app');
    file.user('Good');
    const leafUuid = file.say('Done');
    file.user('Bad');
    file.line({ type: 'last-prompt', leafUuid, explicit: true, rewound: true });
    expect(outline((await fromClaude(file.lines)).entries)).toEqual(['prompt: Good', 'reply: Done', 'turn completed']);
  });

  test('after any rewinds and compactions, the prompts are those of the live branch', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.oneof(fc.constantFrom('go', 'compact'), fc.nat(4))), async (steps) => {
        const file = new ClaudeFile('/app');
        const live = [];
        for (const [index, step] of steps.entries()) {
          if (step === 'compact')
            file.row('system', { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: file.leaf });
          if (typeof step === 'number' && step < live.length) file.leaf = live.splice(step)[0].parent;
          live.push({ parent: file.leaf, text: `Prompt ${index}` });
          file.user(`Prompt ${index}`);
          file.call('Bash', { command: 'ls' }, 'a');
        }
        const { entries } = await fromClaude(file.lines);
        expect(entries.flatMap(({ text }) => text ?? [])).toEqual(live.map(({ text }) => text));
        expect(entries.filter(({ status }) => status === 'done')).toHaveLength(live.length);
      }),
    ));
});

function claudeSample() {
  const file = new ClaudeFile('/app');
  for (const turn of ['One', 'Two']) {
    file.user(turn);
    file.call('Edit', { file_path: 'a', old_string: 'a', new_string: 'b' }, 'Updated');
    file.say(`${turn} is done`);
  }
  return file.lines;
}
const copilotSample = ['One', 'Two'].flatMap((turn) =>
  [
    ['user.message', { content: turn }],
    ['user.message', { content: 'A skill', source: 'skill-pdf' }],
    ['tool.execution_start', { toolCallId: turn, toolName: 'edit', arguments: { path: 'a' } }],
    ['tool.execution_complete', { toolCallId: turn, success: true, result: { detailedContent: '\n@@\n-a\n+b' } }],
    ['assistant.message', { content: `${turn} is done` }],
  ].map(([type, data]) => JSON.stringify({ type, data, timestamp: '2026-01-05T09:00:00Z' })),
);
const codexSample = ['One', 'Two'].flatMap((turn) =>
  [
    {
      type: 'userMessage',
      content: [{ type: 'text', text: `# Context from my IDE setup:\n\na.ts\n\n## My request for Codex:\n${turn}` }],
    },
    { type: 'fileChange', status: 'completed', changes: [{ path: 'a', kind: { type: 'add' }, diff: 'b' }] },
    { type: 'agentMessage', text: `${turn} is done` },
  ].map((item) => JSON.stringify({ ...item, id: turn })),
);

/** Every place in a value, as its holder and its key. */
const placesIn = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

describe.each([
  ['Claude Code', claudeSample(), fromClaude],
  ['Codex', codexSample, fromCodex],
  ['Copilot', copilotSample, fromCopilot],
])('damage to the lines of %s', (_, sample, read) => {
  const WORDS = ['One', 'One is done', 'Two', 'Two is done'];

  test('is counted, and costs only the damaged lines', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(sample.length - 1), fc.nat(), fc.string({ unit: 'binary' }))),
        async (cuts) => {
          const lines = [...sample];
          for (const [line, at, junk] of cuts)
            lines[line] = sample[line].slice(0, 1 + (at % (sample[line].length - 1))) + junk.replace(/[\n}]/g, '');
          const whole = lines.filter((line) => parseJson(line) !== undefined);
          const { entries, skipped } = await read(lines);
          expect(skipped).toBe(new Set(cuts.map(([line]) => line)).size);
          expect(entries.flatMap(({ text }) => text ?? [])).toEqual(
            WORDS.filter((words) =>
              whole.some((line) => new RegExp(`("(content|text)":"|Codex:..)${words}"`).test(line)),
            ),
          );
        },
      ),
    ));

  test('never throws or leaves a call running, whatever takes the place of a value', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 2 }))), async (changes) => {
        const values = sample.map((line) => JSON.parse(line));
        const places = placesIn(values);
        for (const [at, value] of changes) Reflect.set(...places[at % places.length], value);
        const { entries } = await read(values.map((value) => JSON.stringify(value)));
        expect(entries.filter(({ at, status }) => !Number.isFinite(at) || status === 'running')).toEqual([]);
      }),
      { numRuns: 300 },
    ));
});

describe("Claude Code's sessions on disk", () => {
  function setUp() {
    const machine = testMachine();
    const environment = environmentOf(machine);
    const config = join(machine.home, '.claude');
    const folder = join(machine.code, 'my.app');
    mkdirSync(folder);
    function save(prompt: string, where = folder, more = (file: ClaudeFile): unknown => file.say('Done')) {
      const file = new ClaudeFile(where);
      file.user(prompt);
      more(file);
      return { id: file.id, path: file.save(config) };
    }
    return {
      machine,
      environment,
      config,
      folder,
      save,
      list: (path = folder) => claudeHistory.list(environment, path),
    };
  }

  test("the list holds this folder's conversations under their best titles, and nothing else", async () => {
    const { machine, config, folder, save, list } = setUp();
    const { path } = save('Named', folder, (file) => {
      file.line({ type: 'custom-title', customTitle: 'Old name' });
      file.line({ type: 'custom-title', customTitle: 'New name' });
      file.line({ type: 'ai-title', aiTitle: 'A guess' });
      file.call('Note', { customTitle: 'An argument' }, 'Noted');
    });
    save('<command-name>/clear</command-name>', folder, (file) => file.user('After clearing'));
    save('<command-name>/review</command-name>');
    save('<command-name>/context</command-name>', folder, () => {});
    save('Of a folder with the same name in Claude Code', join(machine.code, 'my app'));
    const subagent = new ClaudeFile(folder);
    subagent.user('Of a sub-agent', { isSidechain: true });
    subagent.save(config);
    writeFiles(dirname(path), { [`${randomUUID()}.jsonl`]: '', [`${randomUUID()}.jsonl`]: '\0\0{' });
    symlinkSync('gone', join(dirname(path), `${randomUUID()}.jsonl`));
    symlinkSync(folder, join(machine.home, 'link'));

    for (const spelling of [folder, `${folder}/`, join(machine.home, 'link')])
      expect((await list(spelling)).map(({ title }) => title).sort()).toEqual([
        '/review',
        'After clearing',
        'New name',
      ]);
  });

  test.runIf(process.platform === 'linux')('a pid that another process has taken over is not running', async () => {
    const { config, save, list } = setUp();
    const { id } = save('Go');
    const procStart = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ')[19];
    writeFiles(config, { 'sessions/1.json': { pid: process.pid, sessionId: id, procStart }, 'sessions/2.json': '{' });
    expect(await list()).toMatchObject([{ running: true }]);
    writeFiles(config, { 'sessions/1.json': { pid: process.pid, sessionId: id, procStart: '1' } });
    expect(await list()).toMatchObject([{ running: false }]);
  });

  test('many sessions come newest first, and a large one in small batches with its huge result cut', async () => {
    const { environment, config, folder, list } = setUp();
    const ids = writeSmallClaudeSessions(config, folder, 20);
    expect((await list()).map(({ id }) => id)).toEqual(ids.toReversed());
    const { id, file, turns } = writeLargeClaudeSession(config, folder, { bytes: 5e6, hugeLineBytes: 3e6 });
    expect(statSync(file).size).toBeGreaterThan(5e6);
    const session = (await list()).find((each) => each.id === id);
    const batches = await Array.fromAsync(claudeHistory.read(environment, session));
    expect(Math.max(...batches.map(({ entries }) => entries.length))).toBeLessThanOrEqual(BATCH_ENTRIES);
    const { entries, skipped } = await collect(batches);
    expect([entries.filter(({ kind }) => kind === 'prompt').length, skipped]).toEqual([turns, 0]);
    expect(entries.filter(({ output }) => output?.endsWith('too long to import.]'))).toHaveLength(1);

    rmSync(file);
    await expect(collect(claudeHistory.read(environment, session))).rejects.toThrow('could not be read');
  });
});

describe('the resume command', () => {
  const token = resumeTokenFor('abc-1');

  test.skipIf(process.platform === 'win32')('reaches any folder and any program from a POSIX shell', () => {
    const machine = testMachine();
    const name = fc.string({ unit: fc.constantFrom(...' \'"\\$`!*;&#~(é\nx'), minLength: 1 });
    fc.assert(
      fc.property(name, (text) => {
        const folder = join(machine.code, text);
        const program = join(folder, 'my claude');
        mkdirSync(folder, { recursive: true });
        writeFileSync(program, '#!/bin/sh\nprintf "%s|" "$PWD" "$@"', { mode: 0o755 });
        const command = resumeCommand({ cli: 'claude', token, folder, platform: 'linux', program });
        const printed = execFileSync('/bin/sh', ['-c', command], { env: machine.env, encoding: 'utf8' });
        expect(printed).toBe(`${folder}|--resume|abc-1|`);
      }),
      { numRuns: 30 },
    );
  });

  test('is quoted for PowerShell on Windows', () => {
    const target = { cli: 'codex', token, folder: "C:\\Ann's ‘$app’ [1]", platform: 'win32' };
    const enter = "Set-Location -LiteralPath 'C:\\Ann''s ‘‘$app’’ [1]' -ErrorAction Stop;";
    expect(resumeCommand(target)).toBe(`${enter} codex resume abc-1`);
    expect(resumeCommand({ ...target, program: 'C:\\a b.cmd' })).toBe(`${enter} & 'C:\\a b.cmd' resume abc-1`);
  });

  test('does not exist for another agent, or without a plain id', () => {
    const target = { cli: 'claude', token, folder: '/app', platform: 'linux' };
    expect(resumeCommand({ ...target, cli: 'gemini' })).toBeUndefined();
    for (const bad of [undefined, resumeTokenFor('copied', {}), resumeTokenFor('--help'), resumeTokenFor('a; b')])
      expect(resumeCommand({ ...target, token: bad })).toBeUndefined();
  });
});
