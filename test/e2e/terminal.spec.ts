import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { writeFiles } from '../support/machine.ts';
import { bash } from '../support/model.ts';
import { openTerminal, terminalIn } from '../support/terminal.ts';

/** Takes the whole screen, and shows the bytes of each key until `q`. */
const FULL_SCREEN = String.raw`
process.stdin.setRawMode(true);
process.stdout.write('\x1b[?1049h\x1b[?1h\x1b[2;5H\x1b[38;2;160;20;90mEDITOR\x1b[0m\x1b[4;1Hkeys:');
process.stdin.on('data', (bytes) => {
  if (bytes.includes('q')) process.stdout.write('\x1b[?1l\x1b[?1049l', () => process.exit());
  else process.stdout.write(bytes.toString('hex'));
});`;

test('a terminal runs in the folder, outside the gate, and survives a reload and a switch of session', async ({
  app,
  machine,
  repo,
}) => {
  machine.script('editor', FULL_SCREEN);
  const terminal = await openTerminal(app.page);
  await expect(terminal.input).toBeFocused();
  await terminal.run('rm README.md; echo "in $PWD"; editor');
  await expect(terminal.tab('node, running')).toBeVisible();
  await expect(terminal.screen).toContainText('EDITOR');

  await app.page.reload();
  await expect(terminal.screen.getByText('EDITOR')).toHaveCSS('color', 'rgb(160, 20, 90)');
  machine.repo('blog');
  await app.command('Scan for repositories');
  await app.launch('blog');
  await expect(terminal.panel).toBeHidden();
  await app
    .button(/^Idle New session/)
    .last()
    .click();
  await expect(terminal.screen).toContainText('EDITOR');
  await terminal.input.press('ArrowUp');
  await expect(terminal.screen, 'the cursor keys are still in the mode that it chose').toContainText('keys:1b4f41');
  await terminal.input.press('q');
  await expect(terminal.screen).toContainText(`in ${repo}`);
  await expect(terminal.screen).not.toContainText('EDITOR');
  expect(existsSync(join(repo, 'README.md'))).toBe(false);
  expect(query(machine, 'SELECT * FROM audit').join()).not.toContain('README');
});

test('its keys are its own, an approval waits for them, and the keyboard can leave', async ({
  app,
  machine,
  model,
}) => {
  const { keyboard } = app.page;
  machine.script('editor', FULL_SCREEN);
  const typing = Promise.withResolvers();
  model.replies([{ ...bash('mkdir made'), before: () => typing.promise }]);
  await app.send('Go');
  await keyboard.press('Control+`');
  const terminal = terminalIn(app.page);
  await expect(terminal.input).toBeFocused();
  await terminal.run('editor');
  await expect(terminal.screen).toContainText('keys:');
  typing.resolve(null);
  await expect(app.page.getByRole('region', { name: 'Waiting request' })).toContainText('Ctrl ⇧ J');
  for (const key of [...'cdjkrlbnw/', 'Enter']) await keyboard.press(`Control+${key}`);
  for (const key of ['Tab', 'Escape']) await keyboard.press(key);
  await expect(terminal.screen).toContainText('keys:03040a0b120c020e171f0d091b');
  await expect(app.page.getByRole('dialog')).toBeHidden();

  await keyboard.press('Control+Shift+J');
  await app.armed();
  await keyboard.press('Control+Enter');
  await expect(terminal.input).toBeFocused();
  await keyboard.press('Control+Shift+L');
  await expect(app.message).toBeFocused();
  await keyboard.press('Control+`');
  await expect(terminal.input).toBeFocused();
  await keyboard.press('Control+`');
  await expect(terminal.panel).toBeHidden();
  await expect(app.message).toBeFocused();
  await expect(app.button('Terminal')).toHaveAttribute('title', /running node/);
});

test('a selection is copied or quoted, tabs are apart, and the last exit closes the panel', async ({ app }) => {
  const { keyboard } = app.page;
  await app.message.fill('Why this?');
  const terminal = await openTerminal(app.page);
  await terminal.run("echo 'bad ```' $((6 * 7))");
  await expect(terminal.screen).toContainText('``` 42');
  await terminal.select('``` 42');
  await keyboard.press('Control+Shift+C');
  await expect.poll(() => app.electronApp.evaluate(({ clipboard }) => clipboard.readText())).toBe('bad ``` 42');
  await app.button('Add to message').click();
  await expect(app.message).toHaveValue('Why this?\n\nFrom my terminal:\n````\nbad ``` 42\n````\n');
  await expect(app.message).toBeFocused();

  await terminal.input.press('Control+Shift+T');
  await expect(terminal.screen).toHaveText(/^[^`]*[$#]\s*$/);
  await keyboard.press('Control+Shift+V');
  await expect(terminal.screen).toContainText('bad ``` 42');
  await expect(terminal.screen).not.toContainText('echo');
  await keyboard.press('Control+PageUp');
  await expect(terminal.screen).toContainText('echo');
  await keyboard.press('Control+Shift+W');
  await expect(terminal.tab('bash')).toHaveCount(1);
  await expect(terminal.input).toBeFocused();
  await keyboard.press('Control+u');
  await keyboard.press('Control+d');
  await expect(terminal.panel).toBeHidden();
  await expect(app.message).toBeFocused();
});

test(
  'it follows the size and the scheme, answers a query once, and loosens no policy',
  { tag: '@provokes-errors' },
  async ({ app, machine, repo }) => {
    machine.script(
      'ask',
      String.raw`
let answers = '';
process.stdin.setRawMode(true).on('data', (text) => {
  answers += text;
  if (answers.includes('\x1b[0n')) process.stdout.write('answered');
  if (!answers.endsWith('q')) return;
  require('fs').writeFileSync('answers', JSON.stringify([answers, process.stdout.columns]));
  process.exit();
});
process.stdout.write('\x1b]11;?\x07\x1b[5n');`,
    );
    const terminal = await openTerminal(app.page);
    async function ask() {
      writeFiles(repo, { answers: '' });
      await terminal.run('clear; ask; clear; echo "done" asking');
      await expect(terminal.screen).toContainText('answered');
      await terminal.input.press('q');
      await expect(terminal.screen).toContainText('done asking');
      return JSON.parse(readFileSync(join(repo, 'answers'), 'utf8'));
    }
    await app.page.emulateMedia({ colorScheme: 'light' });
    const [light, wide] = await ask();
    await app.page.emulateMedia({ colorScheme: 'dark' });
    await app.resize(900, 600);
    await expect(terminal.screen).toHaveCSS('color', 'rgb(231, 232, 236)');
    const [dark, narrow] = await ask();
    expect([light, dark]).toEqual(
      ['f7f7/f7f7/f9f9', '1313/1414/1717'].map((rgb) => `\x1b]11;rgb:${rgb}\x1b\\\x1b[0nq`),
    );
    expect(narrow).toBeLessThan(wide);

    await app.page.evaluate(() => {
      document.head.append(Object.assign(document.createElement('style'), { textContent: 'body { opacity: 0.5 }' }));
      document.body.setAttribute('style', 'opacity: 0.5');
    });
    await expect(app.page.locator('body')).toHaveCSS('opacity', '1');
  },
);

test('a call is approved while `yes` runs, and Ctrl C ends it', async ({ app, model, repo }) => {
  const terminal = await openTerminal(app.page);
  await terminal.run('yes flood; echo "not" reached');
  await expect(terminal.screen).toContainText('floodflood');
  model.replies([bash('mkdir made')]);
  await app.send('Go');
  await app.button('Allow once').click();
  await expect.poll(() => existsSync(join(repo, 'made'))).toBe(true);
  await terminal.input.press('Control+c');
  await expect(terminal.tab('bash')).toBeVisible();
  await terminal.run('echo "calm" again');
  await expect(terminal.screen).toContainText('calm again');
});

test('a command outlives Stop, is named on quitting, and ends with the app or at the start after a kill', async ({
  app,
  machine,
  start,
}) => {
  const sleepers = () => machine.processes('sleep').length;
  const SLEEP = 'setsid nohup sleep 600 >/dev/null 2>&1 & sleep 600';
  await (await openTerminal(app.page)).run(SLEEP);
  await expect.poll(sleepers).toBe(2);
  await app.button('Stop session').click();
  await expect(app.state).toHaveText('Stopped');
  expect(sleepers()).toBe(2);
  await app.crash();
  await expect.poll(sleepers, 'only the one that ignores a hang-up is left').toBe(1);

  const next = await start();
  await expect.poll(sleepers).toBe(0);
  const terminal = await openTerminal(next.page);
  await terminal.run(SLEEP);
  await expect(terminal.tab('sleep, running')).toBeVisible();
  const quit = () =>
    next.electronApp.evaluate(({ Menu }) => Menu.getApplicationMenu().items[0].submenu.items.at(-1).click());
  await next.answerDialogs('Cancel');
  await quit();
  await expect
    .poll(() => next.electronApp.evaluate(() => globalThis.asked))
    .toMatchObject({
      message: '1 terminal command is running.',
      detail: expect.stringContaining('shop: sleep (in a terminal)'),
    });
  await next.answerDialogs('Quit');
  await Promise.all([next.electronApp.waitForEvent('close'), quit().catch(() => {})]);
  await expect.poll(() => machine.processes()).toEqual([]);
});
