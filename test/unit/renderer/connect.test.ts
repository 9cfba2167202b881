import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { failure, loadWindow, ok, openWindow, repo, request, session, settle, snapshot } from './window.ts';

test('the snapshot fills the state, and its problems become toasts', async () => {
  const ui = await openWindow({ problems: [{ message: 'The backup failed.' }] });
  expect([...ui.useApp.getState().repos.keys()]).toEqual(['/code/shop']);
  expect(ui.shownSession()).toEqual(session('a'));
  expect(ui.problems()).toEqual(['The backup failed.']);
});

test('connecting fails when the snapshot does', async () => {
  const ui = await loadWindow();
  ui.main.handlers.snapshot = () => failure('No store.');
  await expect(ui.connect()).rejects.toThrow('No store.');
});

test('a push of repositories adds, replaces and removes them', async () => {
  const ui = await openWindow({ repos: [repo('shop'), repo('old')] });
  const changed = [repo('shop', { status: { kind: 'plain' } }), repo('new')];
  ui.main.push({ kind: 'repos', changed, removed: ['/code/old'], scanning: true });
  expect([...ui.useApp.getState().repos.values()]).toEqual(changed);
  expect(ui.useApp.getState().scanning).toBe(true);
});

test.each([
  ['worktrees', 'worktrees'],
  ['agents', 'agents'],
  ['settings', 'settings'],
  ['view', 'view'],
  ['sharing', 'status'],
  ['storage', 'problem'],
])('a push of %s replaces that part of the state and no other', async (kind, field) => {
  const ui = await openWindow();
  const before = ui.useApp.getState();
  ui.main.push({ kind, [field]: 'pushed' });
  expect(ui.useApp.getState()).toEqual({ ...before, [kind]: 'pushed' });
});

test('checkpoints are loaded for the session on screen, and dropped if it has been left meanwhile', async () => {
  const ui = await openWindow();
  ui.main.handlers.checkpoints = (id) => ok([{ id: `of ${id}` }]);
  ui.watchChanges('a');
  ui.main.push({ kind: 'checkpoints', sessionId: 'b' });
  await settle();
  expect(ui.main.inputsOf('checkpoints')).toEqual(['a']);

  const answer = ui.main.delay('checkpoints');
  ui.main.push({ kind: 'checkpoints', sessionId: 'a' });
  ui.main.handlers.checkpoints = (id) => ok([{ id: `of ${id}` }]);
  ui.watchChanges('b');
  await settle();
  await answer(ok([{ id: 'late' }]));
  expect(ui.useChanges.getState().checkpoints).toEqual([{ id: 'of b' }]);
});

test("the window ends with main's state, whichever pushes arrive before the snapshot", async () => {
  const id = fc.constantFrom('a', 'b', 'c');
  const push = fc.oneof(
    fc.tuple(id, fc.nat()).map(([name, updatedAt]) => ({ kind: 'session', session: session(name, { updatedAt }) })),
    id.map((name) => ({ kind: 'session-removed', id: name })),
    id.map((name) => ({ kind: 'request-opened', request: request(name) })),
    id.map((name) => ({ kind: 'request-closed', id: name })),
  );
  const pushes = fc.array(push, { maxLength: 8 });
  const byId = (values) => [...values].sort((a, b) => a.id.localeCompare(b.id));

  await fc.assert(
    fc.asyncProperty(pushes, pushes, pushes, async (beforeTaken, beforeDelivered, afterwards) => {
      const ui = await loadWindow();
      const sessions = new Map();
      const requests = new Map();
      function happen(change) {
        if (change.kind === 'session') sessions.set(change.session.id, change.session);
        if (change.kind === 'session-removed') sessions.delete(change.id);
        if (change.kind === 'request-opened') requests.set(change.request.id, change.request);
        if (change.kind === 'request-closed') requests.delete(change.id);
        ui.main.push(change);
      }
      const deliver = ui.main.delay('snapshot');
      const connected = ui.connect();
      beforeTaken.forEach(happen);
      const taken = snapshot({ sessions: [...sessions.values()], requests: [...requests.values()] });
      beforeDelivered.forEach(happen);
      await deliver(taken);
      await connected;
      afterwards.forEach(happen);

      expect(ui.useApp.getState().sessions).toEqual(sessions);
      expect(byId(ui.useApp.getState().requests)).toEqual(byId(requests.values()));
    }),
    { numRuns: 40 },
  );
});
