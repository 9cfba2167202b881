import { expect, test } from 'vitest';
import { attentionAfter } from '../../main/sessions/run/attention.ts';
import { attentionInWords, gistOf, needsOf } from '../../shared/needs.ts';
import { storedSession } from '../support/history.ts';

test.each([
  ['working idle:completed', 'finished'],
  ['working idle:interrupted', undefined],
  ['working idle:failed', 'failed'],
  ['working stalled', 'stalled'],
  ['working stalled working', undefined],
  ['working stalled stopping stopped', undefined],
  ['working restarting failed', 'failed'],
  ['working idle:completed restarting starting idle stopped', 'finished'],
  ['working idle:completed working', undefined],
])('after %s, what needs the person is %s', (steps, expected) => {
  let session = storedSession('s', { state: 'idle' });
  for (const [state, outcome] of steps.split(' ').map((step) => step.split(':')))
    session = { ...session, state, attention: attentionAfter({ session, denials: [] }, state, outcome, 5) };
  expect(session.attention?.kind).toBe(expected);
});

test('requests come first, then trouble, then finished turns, each by its wait', () => {
  const waiting = { a: ['finished', 1], b: ['failed', 9], c: ['stalled', 3] };
  const sessions = new Map(
    Object.entries(waiting).map(([id, [kind, since]]) => [id, storedSession(id, { attention: { kind, since } })]),
  );
  const requests = [20, 10].map((openedAt) => ({ id: `r${openedAt}`, sessionId: 'a', openedAt }));
  expect(needsOf(sessions, requests).map(({ kind, since }) => `${kind} ${since}`)).toEqual([
    'request 10',
    'request 20',
    'stalled 3',
    'failed 9',
    'finished 1',
  ]);
});

test('a denied turn names its first denial and counts the others', () => {
  expect(attentionInWords({ kind: 'denied', denials: ['git push', 'a', 'b'] })).toBe('Denied: git push, and 2 more');
});

test.each([
  ['git push origin main', 'git push'],
  ['curl -H "Authorization: secret" example.com', 'curl'],
  ['TOKEN=secret make deploy', 'a call'],
  ['echo <b>bold</b>', 'echo'],
  ['https://me:secret@example.com/?key=secret', 'example.com'],
  ['connect to api.example.com:443', 'connect to api.example.com:443'],
])('a notification says of %s no more than %s', (denial, gist) => {
  expect(gistOf(denial)).toBe(gist);
});
