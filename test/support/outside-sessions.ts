// Sessions as Claude Code saves them, for tests and the bench that need more of them than the CLI could make in time.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, Entry } from '../../main/agents/history/history.ts';
import { systemSpawner } from '../../main/process/spawner.ts';
import type { Machine } from './machine.ts';

export const BEGINNING = Date.UTC(2026, 0, 5, 9);

/** One prompt for each plain CLI, which then asks nothing. */
export const PLAIN_ARGUMENTS = {
  claude: (prompt: string) => ['-p', prompt, '--allowedTools', 'Bash,Edit,Read,Agent'],
  codex: (prompt: string) => ['exec', '-s', 'danger-full-access', prompt],
  copilot: (prompt: string) => ['-p', prompt, '--allow-all-tools', '--no-auto-update'],
};

/** What an adapter would be handed on this machine. */
export const environmentOf = (machine: Machine) => ({
  spawner: systemSpawner,
  env: { ...machine.env, PATH: `${machine.bin}:${machine.env.PATH}` },
  log: { debug() {}, info() {}, warn() {}, error() {} },
});

export async function collect(batches: AsyncIterable<Batch>) {
  const all = await Array.fromAsync(batches);
  return {
    entries: all.flatMap(({ entries }) => entries),
    skipped: all.reduce((sum, { skipped }) => sum + skipped, 0),
  };
}

/** Each entry in a few words. */
export const outline = (entries: Entry[]) =>
  entries.map((entry) => {
    if (entry.kind === 'tool') return `${entry.call.action.kind} ${entry.status}`;
    if (entry.kind === 'turn') return `turn ${entry.outcome}`;
    return `${entry.kind}: ${entry.kind === 'notice' ? entry.message : entry.text}`;
  });

/** A session's file in the making. Each row comes a second after the last, and is its child. */
export class ClaudeFile {
  id = randomUUID();
  lines: string[] = [];
  bytes = 0;
  leaf: string | null = null;
  folder: string;
  time: number;

  constructor(folder: string, time = BEGINNING) {
    this.folder = folder;
    this.time = time;
  }

  line(value: object) {
    const text = JSON.stringify({ ...value, sessionId: this.id });
    this.lines.push(text);
    this.bytes += Buffer.byteLength(text) + 1;
  }

  row(type: string, fields: object) {
    const uuid = randomUUID();
    const timestamp = new Date(this.time).toISOString();
    const where = { userType: 'external', entrypoint: 'cli', cwd: this.folder, version: '2.1.358', gitBranch: 'main' };
    this.line({ parentUuid: this.leaf, isSidechain: false, type, ...fields, uuid, timestamp, ...where });
    this.time += 1000;
    return (this.leaf = uuid);
  }

  user(content: string | object[], fields = {}) {
    return this.row('user', { message: { role: 'user', content }, ...fields });
  }

  assistant(block: object, id = `msg_${randomUUID()}`, fields = {}) {
    const usage = { input_tokens: 1000, output_tokens: 200 };
    const message = { id, type: 'message', role: 'assistant', model: 'claude-opus-5-6', content: [block], usage };
    return this.row('assistant', { message, ...fields });
  }

  say(text: string) {
    return this.assistant({ type: 'text', text });
  }

  result(id: string, content: string, is_error = false) {
    return this.user([{ tool_use_id: id, type: 'tool_result', content, is_error }], {
      toolUseResult: { stdout: content },
    });
  }

  call(name: string, input: object, output: string, failed = false) {
    const id = `toolu_${randomUUID()}`;
    this.assistant({ type: 'tool_use', id, name, input });
    return this.result(id, output, failed);
  }

  /** `config` is Claude Code's own folder, usually ~/.claude. */
  save(config: string) {
    const project = join(config, 'projects', this.folder.replace(/[^a-zA-Z0-9]/g, '-'));
    const file = join(project, `${this.id}.jsonl`);
    mkdirSync(project, { recursive: true });
    writeFileSync(file, `${this.lines.join('\n')}\n`);
    return file;
  }
}

const sourceOf = (lines: number, turn: number) =>
  Array.from({ length: lines }, (_, line) => `export const größe${line} = measure("part ${turn}", ${line});`).join(
    '\n',
  );

function fixBug(session: ClaudeFile, turn: number, fileLines: number) {
  const file_path = join(session.folder, `src/part-${turn}.ts`);
  session.line({ type: 'file-history-snapshot', messageId: randomUUID(), snapshot: { trackedFileBackups: {} } });
  session.user(`Fix the rounding in part ${turn}`);
  session.row('attachment', { attachment: { type: 'skill_listing', content: sourceOf(fileLines, 0) } });
  session.assistant({
    type: 'thinking',
    thinking: 'The test names the file, so I will start there.',
    signature: 'c2ln',
  });
  session.call('Bash', { command: 'npm test', description: 'Run the tests' }, `Exit code 1\nFAIL part ${turn}`, true);
  session.call('Read', { file_path }, sourceOf(fileLines, turn));
  session.call('Edit', { file_path, old_string: sourceOf(8, turn), new_string: sourceOf(9, turn + 1) }, 'Updated.');
  session.call('Bash', { command: 'npm test', description: 'Run the tests' }, '✓ passes\n'.repeat(fileLines));
  session.say(
    `Part ${turn} rounded **before** it added.\n\n\`\`\`ts\n${sourceOf(4, turn)}\n\`\`\`\n\nThe tests pass now.`,
  );
  session.row('system', { subtype: 'turn_duration', durationMs: 11_000 });
  session.line({ type: 'last-prompt', lastPrompt: `Fix the rounding in part ${turn}`, leafUuid: session.leaf });
}

/** Bug fixes with a compaction now and then. `hugeLineBytes` of the size are one command's result. */
export function writeLargeClaudeSession(config: string, folder: string, { bytes = 50e6, hugeLineBytes = 0 } = {}) {
  const session = new ClaudeFile(folder);
  let turns = 0;
  do {
    fixBug(session, ++turns, 150);
    if (turns === 1 && hugeLineBytes > 0)
      session.call('Bash', { command: 'cat build.log' }, 'built "a"\n'.repeat(hugeLineBytes / 26));
    if (turns % 40 > 0) continue;
    session.row('system', { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: session.leaf });
    session.user('This session is being continued from a previous conversation.', { isCompactSummary: true });
  } while (session.bytes < bytes);
  session.line({ type: 'custom-title', customTitle: 'A long day of rounding' });
  return { id: session.id, file: session.save(config), turns };
}

/** One bug fix each, an hour apart. Returns their ids, the oldest first. */
export function writeSmallClaudeSessions(config: string, folder: string, count = 1000) {
  return Array.from({ length: count }, (_, index) => {
    const session = new ClaudeFile(folder, BEGINNING + index * 3_600_000);
    fixBug(session, index + 1, 60);
    session.save(config);
    return session.id;
  });
}
