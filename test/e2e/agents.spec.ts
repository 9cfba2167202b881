import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { CLIS, codexReviews, codexVerdict, escalated } from '../support/clis.ts';
import { say, sayInTwo } from '../support/model.ts';

test("Codex's reviewer denies, and the person overrides it in the guardian-review modal", async ({
  machine,
  model,
  repo,
  start,
}) => {
  CLIS.codex.install(machine, model.url);
  const seen = Promise.withResolvers();
  codexReviews(model, [
    sayInTwo('', seen.promise, codexVerdict('deny', 'high', 'Nobody asked for this file.')[0].text),
  ]);
  model.replies([escalated('touch guarded')], [say('It was denied.')], [escalated('touch guarded')]);
  const app = await start();
  await app.launchFromMenu('shop', 'Codex', /^Codex reviewer/);
  await expect(app.transcript).toContainText('Your rules do not hold in Codex reviewer mode');
  await app.send('Go');
  await expect(app.button('Review: in progress')).toBeVisible();
  await expect(app.review).toBeHidden();
  seen.resolve(null);
  await expect(app.review).toContainText(/touch guarded.*would not allow this, and rates its risk high\. Nobody asked/);
  expect(existsSync(join(repo, 'guarded'))).toBe(false);
  await app.button('Allow once').click();
  await expect(app.transcript).toContainText('Allowed by you');
  await expect(app.state).toHaveText('Idle');
  expect(existsSync(join(repo, 'guarded'))).toBe(true);

  await app.button('Review: denied').click();
  await expect(app.review).toContainText('Nobody asked for this file.');
});

for (const [cli, name] of [
  [CLIS.copilot, 'Copilot'],
  [CLIS.copilotOverAcp, 'Copilot (ACP)'],
]) {
  test(`${name} works in the built app, which shows its limits`, async ({ machine, model, repo, start }) => {
    cli.install(machine, model.url);
    machine.settings(cli.settings);
    model.replies([cli.shell('touch made')]);
    const app = await start();
    await app.launchFromMenu('shop', name, 'Default model');
    await expect(app.page.getByText(`Limits of ${name}`)).toBeVisible();
    await app.send('Go');
    await app.button('Allow once').click();
    await expect(app.state).toHaveText('Idle');
    expect(existsSync(join(repo, 'made'))).toBe(true);
  });
}
