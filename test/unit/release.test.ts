// Today's code opens what release 1 stored. See test/fixtures/release-1/README.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';
import { startRecordingRelay } from '../support/recording-relay.ts';
import { FILLER, restoreRelease } from '../support/release-fixture.ts';
import { openApp } from '../support/user-actions.ts';

const LONG_PROMPT = `Explain this log\n${FILLER.repeat(5000)}gave up`;

async function openRelease({ moreSql = '', relayStatus = 200, dataFiles = {} } = {}) {
  const machine = testMachine();
  const relay = await startRecordingRelay(() => relayStatus);
  const read = restoreRelease('release-1', machine, relay.url, moreSql);
  writeFiles(machine.data, dataFiles);
  const app = await openApp(machine);
  const [archived, claude, codex] = app.sessions().map(({ id }) => id);
  const repo = join(machine.code, 'shop');
  const worktree = machine.worktree(repo, 'prices');
  return { machine, relay, read, app, archived, claude, codex, repo, worktree };
}

test("each session has its last words, and the time of its last activity in place of the quit's", async () => {
  const { app, claude } = await openRelease();
  const { lastSaid, updatedAt } = app.drive(claude).current();
  expect(lastSaid).toBe((await app.drive(claude).items('reply')).at(-1).text);
  expect(updatedAt).toBe((await app.drive(claude).items('turn')).at(-1).at);
});

test('sessions, repositories and usage are as they were left', async () => {
  const { app, repo, worktree } = await openRelease();
  const common = { repoPath: repo, mode: 'ask', state: 'stopped' };
  expect(app.problems()).toEqual([]);
  expect(app.sessions()).toMatchObject([
    { ...common, title: 'Explain this log', agentId: 'claude', folder: repo, archived: true },
    {
      ...common,
      title: 'Reword the greeting',
      agentId: 'claude',
      folder: repo,
      turns: 2,
      cutOff: 'idle',
      attention: { kind: 'finished' },
      billing: { kind: 'api-key', label: 'API key' },
      usage: { inputTokens: 12_000, outputTokens: 2400, costUsd: expect.closeTo(0.096) },
    },
    {
      ...common,
      title: 'Raise the price of tea',
      agentId: 'codex',
      folder: worktree,
      activeModel: 'gpt-5.5',
      cutOff: 'mid-turn',
      context: { used: 1200, size: 258_400 },
    },
  ]);
  expect(app.repos()).toMatchObject([
    { path: repo, name: 'shop', origin: 'root', status: { branch: 'main', changedFiles: 1 } },
  ]);
  expect(app.worktrees()).toMatchObject([{ path: worktree, repoPath: repo, branch: 'prices', base: 'main' }]);
  expect((await app.usage()).toSorted((a, b) => a.agentId.localeCompare(b.agentId))).toMatchObject([
    { day: '2026-12-25', repoPath: repo, agentId: 'claude', inputTokens: 13_000, outputTokens: 2600 },
    { day: '2026-12-25', repoPath: repo, agentId: 'codex', inputTokens: 4000, outputTokens: 800 },
  ]);
});

test('transcripts hold every kind of item, with its decision', async () => {
  const { app, archived, claude, codex, repo, worktree } = await openRelease();
  const call = (action: object, status: string, decision: object) => ({
    kind: 'tool',
    call: { action },
    status,
    decision,
  });
  const shell = (command: string) => ({ kind: 'shell', command });
  const edit = (path: string, diff: string) => ({ kind: 'write', files: [{ path, change: 'modify', diff }] });
  const byPerson = { outcome: 'allowed', by: 'person' };
  expect(await app.drive(claude).items()).toMatchObject([
    { kind: 'prompt', text: 'Reword the greeting', delivery: 'taken' },
    { kind: 'thinking', text: 'The greeting is in one file.' },
    { ...call(shell('ls'), 'done', { by: 'built-in' }), output: 'README.md\ngreeting.txt\nprices.txt' },
    { kind: 'question', question: { fields: [{ label: 'Which tone?' }] }, decision: { ...byPerson, reason: 'Casual' } },
    call({ kind: 'read', paths: [join(repo, 'greeting.txt')] }, 'done', { by: 'built-in' }),
    call(edit(join(repo, 'greeting.txt'), '@@ -1,1 +1,1 @@\n-Hello\n+Grüß dich'), 'done', byPerson),
    call(shell('mkdir drafts'), 'done', { ...byPerson, reason: 'Allowed for this session: Bash(mkdir *)' }),
    call(shell('mkdir reports'), 'done', { outcome: 'allowed', by: 'grant', who: 'Bash(mkdir *)' }),
    call(shell('cat .env'), 'denied', { outcome: 'denied', by: 'rule', who: 'Read(**/.env)' }),
    call(shell('git push --force'), 'denied', {
      outcome: 'denied',
      by: 'person',
      reason: '=Not before "review", please',
    }),
    call({ kind: 'mcp', server: 'forms', tool: 'peek' }, 'done', byPerson),
    { kind: 'reply', text: 'The greeting is friendlier now.' },
    { kind: 'turn', outcome: 'completed', usage: { inputTokens: 10_000 } },
    { kind: 'prompt', text: 'Add a scratch file' },
    call(shell('touch scratch.txt'), 'done', { outcome: 'allowed', by: 'rule', who: 'Bash(touch *)' }),
    { kind: 'reply', text: 'The scratch file is there.' },
    { kind: 'turn', outcome: 'completed' },
    { kind: 'notice', level: 'info', message: 'Restored 1 file to before the turn "Add a scratch file".' },
    { kind: 'archive', archive: { generation: 1, cause: 'stop' } },
    { kind: 'summary', insight: { turns: 2, decisions: { allowed: 7, denied: 2 } } },
  ]);
  expect(await app.drive(codex).items('tool')).toMatchObject([
    call(edit(join(worktree, 'prices.txt'), '@@ -1 +1 @@\n-tea 3\n+tea 4'), 'done', byPerson),
    call(shell('mkdir exports'), 'done', byPerson),
    call(shell('npm install left-pad'), 'cancelled', { outcome: 'expired', by: 'gatehouse' }),
  ]);
  expect(await app.drive(archived).items('prompt')).toMatchObject([{ clipped: true }]);
  expect(await app.wholeItem(archived, 0)).toMatchObject({ text: LONG_PROMPT });
  expect(await app.continuation(archived)).toContain(LONG_PROMPT);
  expect(await app.continuation(codex)).toMatch(/Raise the price of tea.*mkdir exports.*Tea costs four now/s);
});

test('search finds old text, whether it had been indexed or not', async () => {
  const { app, archived, claude, codex } = await openRelease();
  expect(await app.search('friendlier')).toMatchObject([
    { sessionId: claude, seq: 11, snippet: ['The greeting is ', 'friendlier', ' now.'] },
  ]);
  expect(await app.search('gave up')).toMatchObject([{ sessionId: archived, seq: 0 }]);
  expect(await app.search('left-pad')).toMatchObject([{ sessionId: codex, seq: 7 }]);
});

test('the draft, comments, earlier prompts and layout come back', async () => {
  const { app, claude } = await openRelease();
  expect(await app.draft(claude)).toBe('Now the farewell');
  expect(await app.comments(claude)).toMatchObject([
    { path: 'greeting.txt', side: 'new', line: 1, code: 'Grüß dich', text: 'Too casual?' },
  ]);
  expect(await app.recentPrompts()).toEqual([
    'Pad the prices',
    'Raise the price of tea',
    'Add a scratch file',
    'Reword the greeting',
  ]);
  expect(await app.layout()).toMatchObject({
    view: { kind: 'session', id: claude },
    panes: { sidebar: false, sidebarWidth: 300, changes: true, changesWidth: 600, split: true },
  });
});

test('settings, rules, grants and trust hold, and a change keeps the comments', async () => {
  const { app, machine, claude, codex, repo } = await openRelease();
  expect(app.settings().problem).toBeUndefined();
  expect(app.settings().values).toMatchObject({
    roots: ['~/code'],
    theme: 'dark',
    worktreeFiles: { '~/code/shop': ['.env'] },
  });
  const rules = await app.rules();
  expect(rules).toHaveLength(5);
  for (const rule of [
    { list: 'ask', text: 'Bash(npm install *)', scope: { kind: 'all' }, hits: 1 },
    { list: 'deny', text: 'Read(**/.env)', scope: { kind: 'all' }, hits: 1 },
    { list: 'allow', text: 'Bash(touch *)', scope: { kind: 'repo', path: '~/code/shop' }, hits: 1 },
    { list: 'allow', text: 'Bash(mkdir *)', scope: { kind: 'session', sessionId: claude }, hits: 1 },
    { list: 'allow', text: 'Bash(mkdir *)', scope: { kind: 'session', sessionId: codex }, hits: 0 },
  ])
    expect(rules).toContainEqual(expect.objectContaining(rule));
  expect(await app.trusted(repo, 'claude')).toBe('cdb8b0c92e9f7d58d937c85f0dc7fd41cc81316297a6ce5b611546a0cb24522f');

  await app.changeSetting(['theme'], 'light');
  expect(readFileSync(join(machine.data, 'settings.json'), 'utf8')).toMatch(
    /\/\/ My settings.*\/\/ work.*"light".*The team's server.*\/\/ never/s,
  );
});

test('with a broken settings file, the deny rules that were last good still hold', async () => {
  const { app } = await openRelease({ dataFiles: { 'settings.json': '{ "roots": ' } });
  expect(app.settings()).toMatchObject({ problem: expect.anything(), values: { rules: { deny: ['Read(**/.env)'] } } });
});

test('checkpoints show their changes, and turns and restores can be undone', async () => {
  const { app, machine, claude, codex, repo, worktree } = await openRelease();
  const checkpoints = await app.checkpoints(claude);
  expect(checkpoints).toMatchObject([
    { kind: 'turn', label: 'Reword the greeting', files: 1, endItem: 12 },
    { kind: 'turn', label: 'Add a scratch file', files: 1, endItem: 16 },
    { kind: 'restore', label: 'Add a scratch file', files: 1 },
  ]);
  expect(await app.changes(claude, checkpoints[0].id)).toMatchObject([
    { path: 'greeting.txt', change: 'modified', lines: { added: 1, removed: 1 } },
  ]);
  await app.undo(claude, checkpoints[2].id);
  expect(machine.git(repo, 'status', '--short')).toBe(' M greeting.txt\n?? scratch.txt\n');

  expect(machine.git(worktree, 'status', '--short')).toBe(' M prices.txt\n');
  await app.undo(codex, (await app.checkpoints(codex))[0].id);
  expect(readFileSync(join(worktree, 'prices.txt'), 'utf8')).toBe('tea 3\n');
});

// `toMatchObject` lets a field be added, and lets none go or change.
describe('what leaves the app', () => {
  test('the backlog waits while the relay is away', async () => {
    const { app } = await openRelease({ relayStatus: 401 });
    await expect.poll(app.relayStatus).toMatchObject({ hasToken: true, waiting: 28, poisoned: 1 });
    expect(await app.refusedRecords()).toMatchObject([
      { seq: 1, kind: 'session-message', poison: expect.stringContaining('422') },
    ]);
  });

  test('the backlog is delivered in the same requests', async () => {
    const { app, relay, read } = await openRelease();
    expect(await relay.receiveAll(app)).toMatchObject(JSON.parse(read('relay-requests.json')));
  });

  test('records that a full outbox held back are made from history with the same bodies', async () => {
    const { app, relay, read } = await openRelease({
      moreSql: `
        UPDATE items SET owed_to = 'relay', owed_rank = outbox.seq FROM outbox
          WHERE outbox.session_id = items.session_id AND payload ->> 'item' = items.seq;
        UPDATE audit SET owed_to = 'relay', owed_rank = outbox.seq FROM outbox WHERE payload ->> 'id' = audit.id;
        DELETE FROM outbox;
        DELETE FROM sqlite_sequence`,
    });
    // A record gets a new random key when it is made.
    const withoutKey = ({ route, body }) => ({ route, body: { ...body, key: expect.any(String) } });
    expect(await relay.receiveAll(app)).toMatchObject(JSON.parse(read('relay-requests.json')).map(withoutKey));
  });

  test('the JSON Lines export has the same fields', async () => {
    const { app, read } = await openRelease();
    const entriesOf = (text: string) =>
      text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    expect(entriesOf(await app.exportAudit('jsonl'))).toMatchObject(entriesOf(read('audit.jsonl')));
  });

  test('the CSV export starts each row with the same cells', async () => {
    const { app, read } = await openRelease();
    const pinned = read('audit.csv').split('\r\n').slice(0, -1);
    const rows = (await app.exportAudit('csv')).split('\r\n').slice(0, -1);
    expect(pinned).toHaveLength(37);
    // A new column goes at the end, after a comma.
    expect(rows.map((row, index) => `${row},`.slice(0, pinned[index]?.length + 1))).toEqual(
      pinned.map((row) => `${row},`),
    );
  });
});
