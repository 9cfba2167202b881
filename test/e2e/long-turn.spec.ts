import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { LONG_TURN_ENV, LONG_TURN_FILES, LONG_TURN_PROMPT, LONG_TURN_RULES, longTurn } from '../support/long-turn.ts';
import { say } from '../support/model.ts';

test('a turn of 50 calls fits one screen, with its failure, edits, to-do list and server in view', async ({
  machine,
  model,
  start,
}) => {
  Object.assign(machine.env, LONG_TURN_ENV);
  machine.settings({ rules: { allow: LONG_TURN_RULES } });
  const replies = longTurn(machine.repo('shop', LONG_TURN_FILES));
  expect(replies.flat().filter(({ type }) => type === 'tool_use')).toHaveLength(50);
  const app = await start();
  const { page, button, transcript } = app;
  await app.resize(1240, 800);
  await app.launch('shop');
  model.replies(...replies);
  await app.send(LONG_TURN_PROMPT);
  await expect(button('3 files changed')).toBeVisible();
  await expect(transcript.getByText(LONG_TURN_PROMPT)).toBeInViewport();
  await expect(transcript.getByText('cart rounds to whole cents')).toBeInViewport();
  await expect(transcript.getByText('cart rounds to whole cents')).toHaveClass(/ansi-fg/);
  await expect(button(/^Edit src\/refund.js \+1 −1/)).toBeInViewport();
  await expect(transcript).toContainText('3~5 or 7~9');

  const reads = button('Read 12 files, ran 11 commands, updated the to-do list');
  await expect(button(/^Read src\/tax.js/)).toBeHidden();
  await reads.click();
  await button(/^Read src\/tax.js/).click();
  await expect(transcript).toContainText('// The tax.');
  await reads.click();
  await expect(transcript).not.toContainText('// The tax.');
  await button('Show all').click();
  await expect(page.getByRole('group', { name: 'Output' })).toContainText(/Collecting 100%✓ keeps total 1/);
  await button('Show less').click();

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('The coupon');
  await expect(transcript.getByText('The coupon').first()).toBeInViewport();
  await page.keyboard.press('Escape');

  await button('Check the preview 2 of 3 done').click();
  await expect(page.getByRole('region', { name: 'To-do list' }).getByRole('img', { name: 'Done' })).toHaveCount(2);
  const background = page.getByRole('list', { name: 'Background work' });
  await background.getByRole('button', { name: /^node serve.js/ }).click();
  await expect(background).toContainText('Ready on port 5173');
  await button('Stop node serve.js').click();
  await expect(background).toBeHidden();
  await expect(button(/^Run node serve.js.*Cancelled/)).toBeAttached();
});

test('a reply opens files of the working folder alone, and keeps right-to-left sentences in order', async ({
  machine,
  model,
  start,
}) => {
  const opened = join(machine.home, 'opened');
  machine.script('code', `require('fs').writeFileSync(${JSON.stringify(opened)}, process.argv.slice(2).join(' '))`);
  const repo = machine.repo('shop', { 'src/my cart.js': '', 'app.js': '' });
  symlinkSync(join(machine.home, '.profile'), join(repo, 'link.js'));
  const app = await start();
  const link = (name: string) => app.transcript.getByRole('link', { name });
  await app.launch('shop');
  model.replies([
    say(
      'See app.js:12, [the cart](src/my%20cart.js), link.js:1, [keys](/etc/passwd), [up](../x.js), [run](javascript:alert(1)) and example.com:8080.\n\nReact היא ספרייה טובה.',
    ),
  ]);
  await app.send('Where?');
  await expect(app.transcript.getByRole('link')).toHaveText(['app.js:12', 'the cart', 'link.js:1']);
  for (const [name, args] of [
    ['app.js:12', `--goto ${repo}/app.js:12`],
    ['the cart', `${repo}/src/my cart.js`],
  ]) {
    await link(name).click();
    await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(args);
  }
  await link('link.js:1').click();
  await expect(app.page.getByText('link.js is outside the working folder')).toBeVisible();
  await expect(app.transcript.getByText('React היא')).toHaveCSS('direction', 'rtl');
});
