import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { claudeProposes } from '../support/clis.ts';
import { bash, never, say, sayInTwo } from '../support/model.ts';
import { finishedTurns } from '../support/turns.ts';

test('a task is planned, queued for, rewound and forked', async ({ machine, repo, model, start }) => {
  machine.settings({ rules: { allow: ['Bash(touch *)'] } });
  let app = await start();
  const dialog = (name: string) => app.page.getByRole('dialog', { name });
  const queue = () => app.page.getByRole('region', { name: 'Queue' });

  model.replies([bash('touch early')], ...claudeProposes(model, '1. Paint it red'), [bash('touch painted')]);
  await app.button('Options for shop').click();
  await app.page.getByRole('menuitemcheckbox', { name: /^Plan first/ }).click();
  await app.page.getByRole('menuitem', { name: 'New task…' }).click();
  await expect(app.page.getByRole('switch', { name: 'Plan first' })).toBeChecked();
  await app.page.getByRole('textbox', { name: 'What to do' }).fill('Paint the shed');
  await app.page.getByRole('radio', { name: 'In place' }).check();
  await app.page.getByRole('combobox', { name: 'Effort' }).selectOption('Low');
  await app.button('Start').click();
  await app.armed();
  await dialog('Approval').getByRole('button', { name: 'Edit' }).click();
  await dialog('Approval').getByRole('textbox', { name: 'Plan' }).fill('1. Paint it green');
  await app.button('Approve edited plan').click();
  await finishedTurns(app, 1);
  await expect(app.button('Plan first')).toHaveAttribute('aria-pressed', 'false');
  expect(['early', 'painted'].map((name) => existsSync(join(repo, name)))).toEqual([false, true]);
  expect([model.wasTold('Paint it green'), model.requests.at(-1).output_config.effort]).toEqual([true, 'low']);

  await app.button('Reasoning effort: Low').click();
  await app.page.getByRole('menuitemradio', { name: 'High', exact: true }).click();
  await expect(app.button('Reasoning effort: High')).toBeVisible();
  model.replies([sayInTwo('Sanding', never, '')]);
  await app.send('Sand the door');
  await expect(app.transcript).toContainText('Sanding');
  for (const text of ['Burn the fence', 'Oil the gate']) {
    await app.message.fill(text);
    await app.message.press('Alt+Enter');
    await expect(queue()).toContainText(text);
  }
  await app.crash();

  app = await start();
  await queue().getByRole('button', { name: 'Withdraw' }).last().click();
  await expect(queue().getByRole('listitem')).toHaveText(['Burn the fence']);
  await queue().getByRole('button', { name: 'Edit' }).click();
  await queue().getByRole('textbox').fill('Burn the bench');
  await app.page.keyboard.press('Enter');
  await expect(queue().getByRole('listitem')).toHaveText(['Burn the bench']);
  model.replies([bash('touch ashes')], [say('Burnt.')]);
  await app.button('Resume now').click();
  await finishedTurns(app, 2);
  expect([model.knows('fence', 'Oil', 'bench'), model.requests.at(-1).output_config.effort]).toEqual([
    ['bench'],
    'high',
  ]);

  await expect(app.transcript.getByRole('button', { name: '1 file changed' })).toHaveCount(2);
  await app.button('Edit and rewind').last().click();
  await expect(dialog('Edit and rewind').getByRole('textbox')).toHaveValue('Burn the bench');
  await dialog('Edit and rewind').getByRole('textbox').fill('Mend the stool');
  await app.page.getByRole('checkbox', { name: /^Put the files back/ }).check();
  await app.button('Rewind and send').click();
  await finishedTurns(app, 3);
  await expect(app.transcript.getByRole('group', { name: 'Rewound' }).first()).toContainText('Burn the bench');
  expect(model.knows('shed', 'Sand the door', 'bench', 'Burnt', 'stool')).toEqual(['shed', 'Sand the door', 'stool']);
  expect(existsSync(join(repo, 'ashes'))).toBe(false);

  model.replies([bash('touch dent')]);
  await app.send('Kick the bucket');
  await expect(app.transcript.getByText('Kick the bucket')).toBeVisible();
  await expect
    .poll(
      () =>
        query(machine, "SELECT 1 FROM checkpoints WHERE details ->> 'label' LIKE 'Kick%' AND details ->> 'files' = 1")
          .length,
    )
    .toBe(1);
  await app.command('Undo');
  await app.page.getByRole('checkbox', { name: /^Rewind the conversation too/ }).check();
  await app.button('Restore 1 file').click();
  await expect(
    app.transcript.getByRole('group', { name: 'Rewound' }).getByText('Kick the bucket', { exact: true }),
  ).toBeVisible();
  expect(existsSync(join(repo, 'dent'))).toBe(false);

  await app.button('Fork from here').nth(-2).click();
  await app.page.getByRole('textbox', { name: 'Branch' }).fill('other way');
  await app.button('Fork').click();
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Fork of Paint the shed');
  await app.button('Plan first').click();
  await expect(app.button('Plan first')).toHaveAttribute('aria-pressed', 'true');
  model.replies([say('Varnish it is.')]);
  await app.send('Varnish it');
  await expect(app.transcript).toContainText('Varnish it is.');
  const words = ['shed', 'stool', 'bench', 'bucket', 'Varnish', 'other-way'];
  expect(model.knows(...words)).toEqual(['shed', 'stool', 'Varnish', 'other-way']);
});
