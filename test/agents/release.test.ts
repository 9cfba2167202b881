// The real CLIs take up the sessions of release 1. See test/fixtures/release-1/README.md.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIS } from '../support/clis.ts';
import { testMachine } from '../support/core.ts';
import { startRecordingRelay } from '../support/recording-relay.ts';
import { machineWithAgents, workForADay } from '../support/release-day.ts';
import { restoreRelease } from '../support/release-fixture.ts';
import { openApp } from '../support/user-actions.ts';

async function resume(title: string) {
  const { machine, model } = await machineWithAgents();
  restoreRelease('release-1', machine, (await startRecordingRelay()).url);
  const app = await openApp(machine);
  const session = app.drive(app.sessions().find((each) => each.title === title).id);
  // Without the stored trust, Claude Code's launch would end in a question about .mcp.json.
  expect(await session.resume()).toMatchObject({ kind: 'started' });
  const inFolder = (name: string) => join(session.current().folder, name);
  return { model, app, session, inFolder, lastRequest: () => JSON.stringify(model.requests.at(-1)) };
}

test('Claude Code resumes with its conversation, its grant and the note of an undo, and an old turn is undone', async () => {
  const { model, app, session, inFolder, lastRequest } = await resume('Reword the greeting');
  model.replies(...['mkdir later', 'touch later/file', 'cat .env'].map((command) => [CLIS.claude.shell(command)]));
  await session.turn('Carry on');
  expect(lastRequest()).toMatch(
    /Reword the greeting.*The greeting is friendlier now.*The scratch file is there.*the user restored the working tree.*scratch\.txt.*Carry on/,
  );
  expect((await session.decisions()).slice(-3)).toEqual(['allowed by grant', 'allowed by rule', 'denied by rule']);
  expect(existsSync(inFolder('later/file'))).toBe(true);
  expect(session.current()).toMatchObject({ turns: 3, usage: { inputTokens: 16_000 } });

  await session.turn('Once more');
  expect(lastRequest().match(/the user restored the working tree/g)).toHaveLength(1);

  await app.undo(session.id, (await app.checkpoints(session.id))[0].id, 'since');
  expect(readFileSync(inFolder('greeting.txt'), 'utf8')).toBe('Hello\n');
  expect(existsSync(inFolder('later/file'))).toBe(false);
});

test('Codex resumes in its worktree with its conversation and its grant, and an old turn is undone', async () => {
  const { model, app, session, inFolder, lastRequest } = await resume('Raise the price of tea');
  model.replies([CLIS.codex.shell('mkdir later')]);
  await session.turn('Carry on');
  expect(lastRequest()).toMatch(/Raise the price of tea.*Tea costs four now.*Pad the prices.*Carry on/);
  expect((await session.decisions()).at(-1)).toBe('allowed by grant');
  expect(existsSync(inFolder('later'))).toBe(true);

  await app.undo(session.id, (await app.checkpoints(session.id))[0].id);
  expect(readFileSync(inFolder('prices.txt'), 'utf8')).toBe('tea 3\n');
});

/** Each field as its path and type, such as `insight.body.payload.turns: number`. */
function fieldsOf(value, path: string): string[] {
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, inner]) => fieldsOf(inner, `${path}.${name}`));
}

function fieldsSent(requests, auditLines: string) {
  const entries = auditLines
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return new Set([
    ...requests.flatMap((request) => fieldsOf(request, `${request.route} ${request.body.kind}`)),
    ...entries.flatMap((entry) => fieldsOf(entry, `audit ${entry.subject.kind}`)),
  ]);
}

test('the same work, done today, gives the relay and the audit export every field that it gave then', async () => {
  const relay = await startRecordingRelay();
  const app = await openApp(await workForADay(relay.url));
  const today = fieldsSent(await relay.receiveAll(app), await app.exportAudit('jsonl'));
  const read = restoreRelease('release-1', testMachine(), relay.url);
  const pinned = fieldsSent(JSON.parse(read('relay-requests.json')), read('audit.jsonl'));
  expect(pinned).toContain('/v1/records insight.body.payload.turns: number');
  expect([...pinned.difference(today)]).toEqual([]);
});
