import { expect, test } from 'vitest';
import { isAllowedNow } from '../../../renderer/sandbox/blocked.ts';
import { containmentOf, isContained, obstacleToSandbox } from '../../../renderer/sandbox/containment.ts';
import { headingOf } from '../../../renderer/requests/summary.ts';
import { faultOfVariable, faultOfWritable } from '../../../renderer/settings/sandbox-entries.ts';
import { settingsSchema } from '../../../shared/settings.ts';
import { failure, openWindow, session, settle } from './window.ts';

test.each([
  ['idle', true, undefined, 'on', true],
  ['working', true, false, 'turning-off', true],
  ['idle', undefined, undefined, 'off', false],
  ['waiting', undefined, true, 'turning-on', false],
  ['starting', true, undefined, 'preparing', false],
  ['starting', undefined, true, 'preparing', false],
  ['starting', true, false, 'off', false],
  ['restarting', true, undefined, 'preparing', false],
  ['stopped', true, undefined, 'on-resume', false],
  ['failed', true, false, 'off', false],
])('a session that is %s, with sandbox %s and next %s, is %s', (state, sandbox, sandboxNext, name, contained) => {
  const fields = { state, sandbox, sandboxNext };
  expect([containmentOf(fields), isContained(fields)]).toEqual([name, contained]);
});

test('the agent, the computer and the mode can each stand in the way', () => {
  const able = { name: 'Able', capabilities: { canSandbox: true } };
  const ready = { state: 'ready' };
  expect(obstacleToSandbox(ready, able, 'ask')).toBeUndefined();
  expect(obstacleToSandbox(ready, { name: 'Gemini', capabilities: {} }).message).toMatch(/^Gemini offers no way/);
  expect(obstacleToSandbox({ state: 'unavailable', problem: { message: 'No.' } }, able).message).toBe('No.');
  expect(obstacleToSandbox(ready, able, 'reviewer').hint).toBe('Choose another mode.');
});

test("the window follows the self-test and a new profile's offer", async () => {
  const ui = await openWindow({ sandbox: { state: 'checking' }, sandboxOffer: 'pending' });
  ui.main.push({ kind: 'sandbox', status: { state: 'ready' } });
  ui.main.push({ kind: 'sandbox-offer', state: 'made' });
  expect(ui.useApp.getState()).toMatchObject({ sandbox: { state: 'ready' }, sandboxOffer: 'made' });
});

test('the switch asks first only when it would restart the agent', async () => {
  const ui = await openWindow();
  ui.toggleSandbox(session('a'));
  expect(ui.useDialog.getState().open).toEqual({ kind: 'switchSandbox', sessionId: 'a', on: true });
  ui.toggleSandbox(session('stopped', { state: 'stopped' }));
  ui.toggleSandbox(session('pending', { state: 'working', sandboxNext: true }));
  await settle();
  expect(ui.main.inputsOf('changeSandbox')).toEqual([
    { sessionId: 'stopped', on: true },
    { sessionId: 'pending', on: false },
  ]);
});

test("an approval's offer changes the default only if the session got the sandbox", async () => {
  const ui = await openWindow();
  ui.main.handlers.changeSandbox = ({ sessionId }) => (sessionId === 'a' ? failure('Not here.') : undefined);
  await ui.adoptSandbox('a');
  expect([ui.problems(), ui.main.inputsOf('changeSetting')]).toEqual([['Not here.'], []]);
  await ui.adoptSandbox('b');
  expect(ui.main.inputsOf('changeSetting')).toEqual([{ key: ['sandbox', 'enabled'], value: true }]);
});

test.each([
  [{ host: 'api.example.com', port: 443, command: 'npm test' }, 'npm test', 'wants to connect to api.example.com'],
  [{ host: 'example.com', port: 22, command: 'a\nb' }, 'a …', 'wants to connect to example.com:22'],
  [
    { host: 'localhost', port: 80 },
    undefined,
    'A command wants to connect to a service on this computer (localhost:80)',
  ],
])('a connection %o is headed by its command', (connection, command, title) => {
  const request = { kind: 'approval', call: { action: { kind: 'network', ...connection } } };
  expect(headingOf(request, 'Codex')).toEqual({ kind: 'Approval', command, title });
});

test.each([
  [{ rules: { allow: ['Network(example.com)'] } }, true],
  [{ repoRules: { '~/shop': { allow: ['Network(example.com:443)'] } } }, true],
  [{ repoRules: { '~/other': { allow: ['Network(example.com)'] } } }, false],
  [{ rules: { allow: ['Network(example.com:22)', 'Network(example.org)'], ask: ['Network(example.com)'] } }, false],
])('with the settings %j, a blocked host counts as allowed: %s', (settings, allowed) => {
  const blocked = { kind: 'host', host: 'example.com', port: 443 };
  expect(isAllowedNow(blocked, settingsSchema.parse(settings), '/home/me/shop', '/home/me')).toBe(allowed);
});

test('entries that would open the home folder, or mean nothing, are refused', () => {
  const folders = ['~', '~/', '/', '/home', '/home/me/', 'out', '~/a/*', '~/scratch', '/home/melon', '/srv'];
  expect(folders.filter((entry) => !faultOfWritable(entry, '/home/me'))).toEqual(['~/scratch', '/home/melon', '/srv']);
  expect(['NPM_TOKEN', 'A=b', '$A', 'A B'].filter((entry) => !faultOfVariable(entry))).toEqual(['NPM_TOKEN']);
});
