import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bash } from '../support/model.ts';
import { expect, query, test } from '../support/app.ts';
import { appEnvironment, electron } from '../support/electron.ts';
import { projectRoot, realCli, writeFiles } from '../support/machine.ts';

test('the first start explains itself, and the demo works with no CLI', async ({ machine, start }) => {
  rmSync(join(machine.data, 'settings.json'));
  const app = await start();
  await expect(app.page.getByRole('main')).toContainText('passes every tool call through one gate');
  await expect(app.page.getByRole('group', { name: 'Claude Code' })).toContainText(
    'npm install -g @anthropic-ai/claude-code',
  );

  await app.button('Try the demo').click();
  await app.question.getByRole('radio', { name: /Ahoy/ }).check();
  await app.button('Answer').click();
  await expect(app.review).toContainText('It publishes the commit');
  await expect(app.transcript).toContainText(
    process.platform === 'win32' ? 'Allowed by the guardian' : /Edit.*Contained.*git add.*Contained/,
  );
  await app.button('Allow once').click();
  await expect(app.state).toHaveText('Idle');
  await expect(app.page.getByRole('main')).toContainText('Scripted demo');
  const [[folder]] = query(machine, 'SELECT folder FROM sessions');
  expect(machine.git(`${folder}.git`, 'show', 'main')).toContain('+  return "Ahoy, "');
});

test('folders are added by dialog, drop and command line, and can be filtered', async ({ machine, start }) => {
  machine.settings({ roots: [] });
  machine.repo('alpha');
  const beta = machine.repo('nested/beta');
  machine.git(beta, 'checkout', '-qb', 'feature/<b>x</b>');
  writeFiles(beta, { 'new.txt': '' });
  const [, , dropped] = ['first', 'second', 'dropped'].map((name) => machine.repo(name, {}, machine.home));
  const log = join(machine.root, 'debug.log');
  const app = await start('--log-file', log, 'first');
  const title = app.page.getByRole('heading', { level: 1 });
  await expect(title).toHaveText('first');
  expect(readFileSync(log, 'utf8')).toContain('Gatehouse');

  await promisify(execFile)(electron.binary, [...electron.flags, projectRoot, '.'], {
    cwd: join(machine.home, 'second'),
    env: appEnvironment(machine),
  });
  await expect(title).toHaveText('second');

  const devtools = await app.page.context().newCDPSession(app.page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files: [dropped], dragOperationsMask: 1 },
    });
  }
  await expect(title).toHaveText('dropped');

  await app.electronApp.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, machine.code);
  await app.button('Add folder').click();
  await expect(app.button(/^beta/)).toContainText('feature/<b>x</b>1 changed');
  await expect(app.button(/^Launch /)).toHaveCount(5);
  await app.page.getByRole('searchbox', { name: 'Filter repositories' }).fill('ALP');
  await expect(app.button(/^Launch /)).toHaveCount(1);
});

test('a CLI under nvm is found from a bare PATH, and gets the environment of the terminal', async ({
  machine,
  model,
  repo,
  start,
}) => {
  const nvm = join(machine.home, '.nvm/versions/node/v24.1.0/bin');
  mkdirSync(nvm, { recursive: true });
  symlinkSync(process.execPath, join(nvm, 'node'));
  const launcher = `require('child_process').spawnSync(${JSON.stringify(realCli('claude'))}, process.argv.slice(2), { stdio: 'inherit' })`;
  renameSync(machine.script('launcher', launcher), join(nvm, 'claude'));
  writeFiles(machine.home, { '.profile': '', '.bashrc': `echo Welcome\nexport PATH="${nvm}:$PATH" FROM_BASHRC=yes\n` });
  Object.assign(machine.env, { ELECTRON_ENABLE_STACK_DUMPING: '1' });
  model.replies([bash('env > env.txt')]);

  const app = await start();
  await expect(app.page.getByRole('group', { name: 'Claude Code' })).toContainText(
    /2\.\d+\.\d+API key · ~\/\.nvm.*Ready/,
  );
  await app.launchFromMenu('shop', 'Claude Code', /^Haiku/);
  await app.send('Go');
  await app.button('Allow once').click();
  await expect(app.state).toHaveText('Idle');
  expect(model.requests[0].model).toMatch(/haiku/);
  expect(readFileSync(join(repo, 'env.txt'), 'utf8')).toContain('FROM_BASHRC=yes');
  expect(readFileSync(join(repo, 'env.txt'), 'utf8')).not.toMatch(/^(ELECTRON_|CHROME_DESKTOP)/m);
});

test('a double click starts one session, and Launch on a busy folder offers a second', async ({ machine, start }) => {
  machine.settings({ defaultAgent: 'demo' });
  machine.repo('shop');
  const app = await start();
  const sessions = () => query(machine, 'SELECT count(*) FROM sessions')[0][0];
  await app.button('Launch shop').dblclick();
  await expect(app.state).toHaveText('Idle');
  await expect(app.page.getByRole('dialog')).toBeHidden();
  expect(sessions()).toBe(1);

  await app.button('Settings').click();
  await app.button('Launch shop').click();
  await expect(app.page.getByRole('dialog')).toContainText('already has a running session');
  await expect(app.transcript).toBeVisible();
  await app.button('Start another session').click();
  await expect.poll(sessions).toBe(2);
});

test('a missing CLI and a moved repository say what to do', async ({ machine, repo, start }) => {
  const app = await start();
  await app.button('Launch shop').click();
  await expect(app.alert).toContainText(/Claude Code was not found.*npm install -g/);

  machine.install('claude');
  renameSync(repo, join(machine.home, 'elsewhere'));
  await app.button('Launch shop').click();
  await expect(app.alert).toContainText(/is not there any more.*add the folder again/);
  expect(existsSync(repo)).toBe(false);
});
