import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { HUB_KEY, startHub } from '../support/hub.ts';
import { bash, say } from '../support/model.ts';
import { RELAY_TOKEN, startRelay } from '../support/relay.ts';

async function setUp(app, title: string, url: string, secret: string) {
  await app.button(/^Sharing/).click();
  const card = app.page.getByRole('region', { name: title, exact: true });
  await expect(card).toContainText('Off');
  await card.getByLabel('Address').fill(url);
  await card.getByLabel(/Token|API key/).fill(secret);
  await app.page.keyboard.press('Enter');
  await expect(card.getByText('On', { exact: true })).toBeVisible();
  return card;
}

test('the hub launches Claude Code and approves, and the local modal closes', async ({ repo, model, start }) => {
  const hub = await startHub();
  const app = await start();
  const card = await setUp(app, 'Hub', hub.url, HUB_KEY);
  await expect(card).toContainText('no key store');
  await expect.poll(() => hub.got('supervisor.repo_inventory').length).toBe(1);

  model.replies([bash('touch from-the-phone')], [say('Made it.')]);
  hub.start('run', repo, { initial_prompt: 'Make the file' });
  await app.sessionRow(/Make the file/).click();
  await expect(app.approval).toContainText('touch from-the-phone');
  await expect.poll(() => hub.got('permission_request').length).toBe(1);
  hub.to(repo, {
    type: 'permission_response',
    request_id: hub.got('permission_request')[0].request_id,
    approved: true,
  });

  await expect(app.approval).toBeHidden();
  await expect(app.transcript).toContainText('Allowed by you, on the hub');
  await expect.poll(() => hub.got('assistant_message')).toMatchObject([{ content: 'Made it.' }]);
  expect([existsSync(join(repo, 'from-the-phone')), hub.violations]).toEqual([true, []]);
  hub.close();
});

test('the relay shows its backlog, its last error and what it refused', async ({ machine, app }) => {
  const relay = await startRelay(machine);
  const card = await setUp(app, 'Team relay', relay.url, RELAY_TOKEN);
  await app.button('Test connection').click();
  await expect(card).toContainText('took the token');

  relay.fail(() => ({ status: 401 }));
  await app.sessionRow(/New session/).click();
  await app.send('Hello');
  await app.button(/^Sharing.*2 waiting/).click();
  await expect(card).toContainText('refused the token');
  relay.fail(({ headers }) => (headers['idempotency-key'] === relay.requests[1].key ? { status: 422 } : undefined));
  await app.button('Try now').click();
  await expect(app.page.getByRole('region', { name: 'Refused records' })).toContainText('422');
  await expect(card).toContainText('Nothing is waiting');
  relay.fail();
  await app.button('Retry').click();
  await expect.poll(relay.texts).toEqual(['Done.', 'Hello']);
  relay.close();
});

test('refused records are retried or discarded together, and a token can be removed', async ({ machine, app }) => {
  const relay = await startRelay(machine);
  const card = await setUp(app, 'Team relay', relay.url, RELAY_TOKEN);
  const refused = app.page.getByRole('region', { name: 'Refused records' });
  async function refuseTurn(text: string) {
    relay.fail(() => ({ status: 422 }));
    await app.sessionRow(/New session|First/).click();
    await app.send(text);
    await expect(app.transcript).toContainText(new RegExp(`${text}.*Finished in`));
    await app.button(/^Sharing/).click();
    await expect(refused).toContainText('2 records refused');
    relay.fail();
  }
  await refuseTurn('First');
  await app.button('Retry all').click();
  await expect.poll(relay.texts).toEqual(['First', 'Done.']);
  await refuseTurn('Second');
  await app.button('Discard all').click();
  await app.button('Discard 2 records').click();
  await expect(refused).toBeHidden();
  await app.button('Remove').click();
  await expect(card).toContainText('has no token yet');
  expect(relay.texts()).toEqual(['First', 'Done.']);
  relay.close();
});

test('Continue with… starts from an edited brief', async ({ app, model }) => {
  await app.send('Remember the walrus');
  await expect(app.transcript).toContainText('Finished in');
  await app.button('Session menu').click();
  await app.page.getByRole('menuitem', { name: 'Continue with…' }).click();
  await app.page.getByRole('textbox', { name: 'Brief' }).fill('Carry on, briefly.');
  await app.button('Continue').click();
  await expect
    .poll(() => JSON.stringify(model.requests.at(-1).messages))
    .toMatch(/Carry on, briefly.*Remember the walrus/);
  await expect(app.transcript).toContainText('Carry on, briefly.');
});
