import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, say, sayInTwo, tool } from '../support/model.ts';
import { expect, query, test } from '../support/app.ts';
import { writeFiles } from '../support/machine.ts';

const decisions = (machine) =>
  query(machine, "SELECT outcome || ' by ' || decided_by FROM audit WHERE kind = 'call'").flat();

test('Allow once runs the command, and Deny does not', async ({ app, model, repo, machine }) => {
  model.replies([bash('touch allowed.txt', 'Make a file')], [bash('touch denied.txt')], [say('Understood.')]);
  await app.send('Make two files');
  await expect(app.approval).toContainText('touch allowed.txt');
  await expect(app.approval).toContainText('~/code/shop');
  await expect(app.approval).toBeFocused();
  expect(existsSync(join(repo, 'allowed.txt'))).toBe(false);
  await app.button('Allow once').click();

  await expect(app.approval).toContainText('touch denied.txt');
  await app.approval.getByRole('textbox', { name: 'Reason' }).fill('One is enough');
  await app.button('Deny').click();
  await expect(app.state).toHaveText('Idle');
  expect([existsSync(join(repo, 'allowed.txt')), existsSync(join(repo, 'denied.txt'))]).toEqual([true, false]);
  expect(model.wasTold('One is enough')).toBe(true);
  await expect(app.transcript.getByRole('button', { name: /denied\.txt/ })).toContainText('Denied by you');
  expect(decisions(machine)).toEqual(['allowed by person', 'denied by person']);
  await expect(app.page.getByRole('navigation')).toContainText('1 changed');
  await expect(app.message).toBeFocused();
});

test('two pending requests are answered in reverse order', async ({ app, model, machine }) => {
  writeFiles(machine.home, { 'first.txt': 'FIRST-CONTENT', 'second.txt': 'SECOND-CONTENT' });
  model.replies(['first.txt', 'second.txt'].map((name) => tool('Read', { file_path: join(machine.home, name) })));
  await app.send('Read both');
  await expect(app.approval).toContainText('1 of 2');
  const [earlier, later] = (await app.approval.innerText()).includes('first.txt')
    ? ['first', 'second']
    : ['second', 'first'];
  await app.button('Next request').click();
  await expect(app.approval).toContainText(`${later}.txt`);
  await app.button('Allow once').click();
  await expect(app.approval).toContainText(`${earlier}.txt`);
  await app.button('Deny').click();
  await expect(app.state).toHaveText('Idle');
  expect([earlier, later].map((name) => model.wasTold(`${name.toUpperCase()}-CONTENT`))).toEqual([false, true]);
});

test('Escape means later, and Interrupt withdraws what is pending', async ({ app, model, repo, machine }) => {
  model.replies([bash('touch never.txt')]);
  await app.send('Go');
  await app.approval.press('Escape');
  await expect(app.approval).toBeHidden();
  await expect(app.state).toHaveText('Waiting for you');
  await app.button('Interrupt').click();
  await expect(app.state).toHaveText('Idle');
  await expect(app.needsYou).toContainText('Nothing is waiting');
  await expect(app.transcript).toContainText('Cancelled');
  await expect(app.transcript).toContainText('Interrupted');
  expect(existsSync(join(repo, 'never.txt'))).toBe(false);
  expect(decisions(machine)).toEqual([expect.stringMatching(/^withdrawn/)]);

  model.replies([say('Still with you.')]);
  await app.send('Hello?');
  await expect(app.transcript).toContainText('Still with you.');
});

test('a reload keeps the pending request, the transcript and the draft', async ({ app, model, repo }) => {
  model.replies([say('About to touch.'), bash('touch after-reload.txt')]);
  await app.send('Go');
  await app.approval.press('Escape');
  await app.message.fill('half a thought');
  await app.page.reload();
  await expect(app.approval).toContainText('touch after-reload.txt');
  await app.button('Allow once').click();
  await expect(app.state).toHaveText('Idle');
  await expect(app.transcript).toContainText('About to touch.');
  await expect(app.message).toHaveValue('half a thought');
  expect(existsSync(join(repo, 'after-reload.txt'))).toBe(true);
});

test('a request that arrives during a draft waits in a bar, and Enter and Space approve nothing', async ({
  app,
  model,
  repo,
}) => {
  const { keyboard } = app.page;
  const typing = Promise.withResolvers();
  model.replies([sayInTwo('One moment.', typing.promise, ''), bash('touch typed.txt')]);
  await app.send('Go');
  await keyboard.type('and then');
  typing.resolve(null);
  await expect(app.page.getByRole('region', { name: 'Waiting request' })).toContainText('touch typed.txt');
  await keyboard.press('Space');
  await keyboard.press('Shift+Enter');
  await keyboard.type('more');
  await expect(app.approval).toBeHidden();

  await keyboard.press('ControlOrMeta+j');
  for (const moment of [() => app.approval.waitFor(), app.armed]) {
    await moment();
    for (const key of ['Enter', 'Space']) await keyboard.press(key);
  }
  await keyboard.press('Escape');
  await expect(app.state).toHaveText('Waiting for you');
  await expect(app.message).toHaveValue('and then \nmore');
  expect(existsSync(join(repo, 'typed.txt'))).toBe(false);

  await keyboard.press('ControlOrMeta+j');
  await app.armed();
  await keyboard.press('ControlOrMeta+Enter');
  await expect(app.state).toHaveText('Idle');
  expect(existsSync(join(repo, 'typed.txt'))).toBe(true);
});

test('in its first moment the dialog ignores clicks and shortcuts, and hands a letter back to the composer', async ({
  app,
  model,
  repo,
}) => {
  await app.page.clock.install();
  await app.page.clock.pauseAt(Date.now() + 60_000);
  model.replies([bash('touch early.txt')]);
  await app.send('Go');
  await app.approval.waitFor();
  for (const key of ['Enter', 'Space', 'ControlOrMeta+Enter']) await app.page.keyboard.press(key);
  await app.button('Allow once').dispatchEvent('click');
  await app.page.keyboard.type('wait');
  await expect(app.message).toHaveValue('wait');
  await expect(app.state).toHaveText('Waiting for you');
  expect(existsSync(join(repo, 'early.txt'))).toBe(false);
});

test('a request from another session goes to Needs you and interrupts nothing', async ({ app, model }) => {
  const left = Promise.withResolvers();
  model.replies([sayInTwo('Hm.', left.promise, ''), bash('echo "safe\u202e\u200b" > out')]);
  await app.send('Go');
  await app.button('Settings').click();
  left.resolve(null);
  await expect(app.needsYou).toContainText('Run echo');
  await expect(app.approval).toBeHidden();
  await app.needsYou.getByRole('button').click();
  await expect(app.approval).toContainText('echo "safeU+202EU+200B" > out');
});

test('after quitting, the history is there, and the session resumes with working approvals', async ({
  app,
  model,
  repo,
  machine,
  start,
}) => {
  model.replies([bash('echo one >> log')], [say('First done.')], [bash('touch left-waiting')]);
  await app.send('Remember the word marmalade');
  await app.button('Allow once').click();
  await expect(app.state).toHaveText('Idle');
  await app.send('Again');
  await app.approval.waitFor();
  await app.electronApp.close();

  const again = await start();
  await expect(again.state).toHaveText('Stopped');
  await expect(again.transcript).toContainText('First done.');
  await expect(again.transcript).toContainText('Cancelled');
  model.replies([tool('Write', { file_path: join(repo, 'second.txt'), content: 'two\n' })]);
  await again.send('Carry on');
  await expect(again.approval).toContainText('second.txt');
  await again.button('Allow once').click();
  await expect(again.state).toHaveText('Idle');
  expect(readFileSync(join(repo, 'second.txt'), 'utf8')).toBe('two\n');
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('marmalade');
  expect(decisions(machine)).toEqual(['allowed by person', 'expired by gatehouse', 'allowed by person']);

  await again.button('Stop session').click();
  await expect(again.state).toHaveText('Stopped');
});
