// Visits every screen with the real Claude Code at work, and calls `at` on each.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './app.ts';
import { CLIS, draftOf, guardianSays, verdictOf } from './clis.ts';
import { hook } from './git.ts';
import { startGitHub } from './github.ts';
import { startService } from './local-service.ts';
import { writeFiles } from './machine.ts';
import { bash, never, say, sayInTwo, think, tool } from './model.ts';
import { RELAY_TOKEN, startRelay } from './relay.ts';
import { openTerminal } from './terminal.ts';
import { task } from './tour-task.ts';
import { openTaskForm } from './worktree-session.ts';

const CART = `export function total(items, discount = 0) {
  const sum = items.reduce((all, item) => all + item.price * item.count, 0);
  return sum - sum * discount;
}

export const isEmpty = (items) => items.length === 0;
`;
const TEST = `import { total } from './cart.js';

test('rounds to whole cents', () => {
  expect(total([{ price: 9.99, count: 3 }], 0.15)).toBe(25.47);
});
`;

async function firstStart({ app, at }) {
  await expect(app.page.getByRole('group', { name: 'Claude Code' })).toContainText('Ready');
  await expect(app.page.getByText('Checking')).toHaveCount(0);
  await at('home');
  await app.button('Options for storefront').click();
  await app.page.getByRole('menuitem', { name: 'Claude Code', exact: true }).click();
  await at('launch-menu');
  await app.page.keyboard.press('Escape');
  await app.button('Launch design-system').click();
  await expect(app.button('Trust and launch')).toBeEnabled();
  await at('trust');
  await app.button('Cancel').click();
  await openTaskForm(app, 'storefront');
  await app.page.getByLabel('New branch').fill('round-totals');
  await app.button('Start').click();
  await expect(app.state).toHaveText('Idle');
  await at('empty-session');
}

async function aTurn({ app, at, model, folder }) {
  const file_path = join(folder, 'src/cart.js');
  const options = ['Round half up', 'Round half to even'].map((label) => ({
    label,
    description: `${label}, to whole cents`,
  }));
  model.replies(
    [think('The total is not rounded.'), say("I'll look at how the total is worked out."), tool('Read', { file_path })],
    [
      tool('AskUserQuestion', {
        questions: [{ question: 'How should totals be rounded?', header: 'Rounding', multiSelect: false, options }],
      }),
    ],
    [
      say('The discount leaves fractions of a cent. Rounding once, at the end, fixes it.'),
      tool('Edit', {
        file_path,
        old_string: 'return sum - sum * discount;',
        new_string: 'return Math.round((sum - sum * discount) * 100) / 100;',
      }),
    ],
    [tool('Write', { file_path: join(folder, 'src/cart.test.js'), content: TEST })],
    [bash('git commit -am "Round totals" && git push --force origin main', 'Publish the fix')],
    [
      say(
        'Totals are now rounded to whole cents:\n\n```js\ntotal([{ price: 9.99, count: 3 }], 0.15); // 25.47\n```\n\nI have **not** pushed anything.',
      ),
    ],
  );
  await app.send('Cart totals sometimes show fractions of a cent');
  await app.question.getByRole('radio').first().check();
  await app.armed();
  await at('question');
  await app.button('Answer').click();
  await expect(app.approval).toContainText('Math.round');
  await app.armed();
  await at('approval');
  await app.button('Edit rule').click();
  await expect(app.approval).toContainText('last 30 days');
  await at('approval-rule');
  await app.button('Allow for session').click();
  await expect(app.approval).toContainText('--force');
  await app.armed();
  await at('hazard');
  await app.approval.getByRole('textbox', { name: 'Reason' }).fill('Never force-push main.');
  await app.button('Deny').click();
  await expect(app.button('2 files changed')).toBeVisible();
  await app.message.fill('Also look at @ca');
  await app.page.getByRole('option').first().waitFor();
  await at('session');
  await app.message.fill('');
}

async function terminal({ app, at, machine }) {
  writeFiles(machine.home, { '.bashrc': String.raw`PS1='\[\e[34m\]\W\[\e[0m\] $ '` });
  const shell = await openTerminal(app.page);
  await shell.run('node --watch-path=src src/cart.js');
  await shell.tab('node, running').waitFor();
  await app.button('New tab').click();
  await expect(shell.screen).toHaveText('round-totals $');
  await shell.run('git status -s && git --no-pager diff -U1');
  await expect(shell.screen).toContainText('Math.round');
  await shell.select('Math.round');
  await at('terminal');
  await app.button('Close node').click();
  await app.button('Close bash').click();
}

async function others({ app, at, model }) {
  await app.launch('docs-site');
  model.replies([sayInTwo('Starting with the install guide.', never, '')]);
  await app.send('Rewrite the install guide for version 3');
  await expect(app.transcript).toContainText('Starting with');

  await app.launch('mobile-app');
  const finish = Promise.withResolvers();
  model.replies([sayInTwo('Looking. ', finish.promise, 'Fixed.')]);
  await app.send('Keep the keyboard off the login form');
  await expect(app.transcript).toContainText('Looking');

  await app.launchFromMenu('billing-api', 'Claude Code', 'Default model', /^Guarded/);
  finish.resolve(null);
  guardianSays(model, verdictOf('deny', 'medium'));
  model.replies([bash('npm install left-pad-utils', 'Add a helper for padding')]);
  await app.send('Pad invoice numbers to eight digits');
  await expect(app.review).toContainText('would not allow');
  await app.armed();
  await at('guardian');
  await app.page.keyboard.press('Escape');
  await at('waiting');
  await app.button('Gatehouse').click();
  await expect(app.needsYou).toContainText('Finished');
}

async function changes({ app, at, machine, model, repo }) {
  const { page } = app;
  await app.button(/^Idle Cart totals/).click();
  await app.button('Changes').click();
  await app.button('Comment on line 3').first().click();
  await page.getByRole('textbox', { name: /^Your comment/ }).fill('Keep prices in whole cents instead.');
  await at('changes');
  await app.button('Show side by side').click();
  await at('changes-split');
  await app.button('Undo last turn…').click();
  await expect(app.button('Restore 2 files')).toBeEnabled();
  await at('undo');
  await app.button('Cancel').click();
  await app.button('Commit…').click();
  model.replies([draftOf('Round cart totals to whole cents', 'A discount left fractions of a cent.')]);
  await app.button('Draft with Claude Code').click();
  await expect(app.button('Commit 2 files')).toBeEnabled();
  await at('commit');
  await app.button('Commit 2 files').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await app.button('Close Changes').click();

  writeFiles(repo, { 'src/cart.js': CART.replace('sum - sum * discount', 'sum * (1 - discount)') });
  machine.git(repo, 'commit', '-qam', 'Simplify');
  await app.command('Merge the worktree');
  await app.button('Merge').click();
  await app.button('Ask the agent to resolve').waitFor();
  await at('conflict');
  await app.button('Cancel').click();
  for (const [command, name] of [
    ['Continue with', 'continue'],
    ['Rename', 'rename'],
    ['Delete', 'delete'],
    ['shortcuts', 'shortcuts'],
  ]) {
    await app.command(command);
    await page.getByRole('dialog').waitFor();
    await at(name);
    await page.keyboard.press('Escape');
  }
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('total');
  await page.getByRole('group', { name: 'In transcripts' }).waitFor();
  await at('palette');
  await page.getByRole('option', { name: /worked out/ }).click();
  await expect(page.getByRole('search')).toContainText(' of ');
  await at('find');
}

async function ship({ app, at, machine, repo, github }) {
  const { page } = app;
  await page.keyboard.press('Escape');
  hook(repo, 'pre-push', 'true');
  await app.command('Pull request');
  await page.getByRole('dialog').getByText('pre-push').waitFor();
  await expect(app.button('Push and open')).toBeEnabled();
  await at('pull-request');
  await app.button('Push and open').click();
  await app.button(/^#1 Open/).waitFor();
  github.check(1, 'lint', 'SUCCESS');
  github.check(1, 'test', 'FAILURE');
  github.check(1, 'preview');
  github.comment(1, { body: 'Refunds are negative. Do they round the same way?', path: 'src/cart.js', line: 3 });
  await app.button(/^#1 Open/).click();
  await page.getByRole('list', { name: 'Comments' }).waitFor();
  await at('pull-details');
  await app.button('Merge…').click();
  await at('merge-pull');
  await app.button('Cancel').click();
  await at('pull-news');
  writeFiles(join(machine.code, 'mobile-app'), { 'login.js': 'export const avoidKeyboard = true;\n' });
  await app.button('Gatehouse').click();
  await expect(page.getByRole('main')).toContainText('Uncommitted');
  await at('overview');
  await app.button(/^Cart totals/).click();
  github.merge(1);
  await app.button(/^#1 Open/).click();
  await page.getByRole('dialog').getByText('#1 Merged').waitFor();
  await app.button('Close').click();
  await app.button('Clean up…').click();
  await expect(app.button('Clean up')).toBeEnabled();
  await at('clean-up');
  await app.button('Cancel').click();
}

async function sandbox({ app, at, machine, model }) {
  const { page } = app;
  const { address } = await startService();
  writeFiles(machine.home, { '.ssh/id_ed25519': '', '.aws/credentials': '', 'Documents/tax.txt': '', 'reports/a': '' });
  writeFiles(join(machine.code, 'inventory'), {
    'package.json': { scripts: { lint: 'echo No problems found', dev: 'node serve.js', check: 'sh check.sh' } },
    'check.sh': `curl -so /dev/null http://${address}/ && echo 12 checks passed\necho done > ~/reports/stock.txt`,
    'serve.js': "require('http').createServer().listen(5173);",
  });
  await page.keyboard.press('Escape');
  await app.launch('inventory');
  model.replies(
    [bash('npm run -s lint', 'Lint the project')],
    [bash('npm run -s lint')],
    [tool('Bash', { command: 'npm run dev', run_in_background: true })],
    [bash('npm run -s check')],
    [bash('# outside-sandbox: the report belongs in ~/reports\ncp README.md ~/reports/stock.txt')],
    [say('The checks pass, and the report is saved. The preview is running.')],
  );
  await app.send('Check the stock report, and start a preview');
  await expect(app.button('Use the sandbox')).toBeEnabled();
  await at('sandbox-offer');
  await app.button('Use the sandbox').click();
  await expect(app.approval).toContainText('wants to connect');
  await app.armed();
  await at('sandbox-network');
  await app.button('Always allow').click();
  await expect(app.approval).toContainText('Outside the sandbox');
  await app.armed();
  await at('sandbox-outside');
  await app.button('Allow once').click();
  await expect(app.transcript).toContainText('The preview is running');
  await page.getByRole('region', { name: 'Servers' }).waitFor();
  await app.button(/^Run npm run -s check/).click();
  await app.message.click();
  await at('sandbox');
  await app.button('Boundary: Sandboxed').click();
  await page.getByRole('group', { name: 'Hidden' }).waitFor();
  await at('sandbox-boundary');
  await app.button('Switch the sandbox off').click();
  await at('sandbox-switch');
  await app.button('Cancel').click();
}

async function pages({ app, at, machine, relay }) {
  await app
    .button(/^storefront/)
    .first()
    .click();
  await at('repository');
  await app.button('Remove round-totals').click();
  await expect(app.button('Remove')).toBeEnabled();
  await at('remove-worktree');
  await app.button('Cancel').click();
  await app.button('Rules').click();
  await app.page.getByRole('textbox', { name: 'Command' }).fill('npm test && git push');
  await expect(app.page.getByRole('status')).toContainText('Would ask');
  await app.page.getByRole('textbox', { name: 'New rule' }).fill('Bash(npm run *)');
  await expect(app.page.getByRole('main')).toContainText('last 30 days');
  await at('rules');
  await app.button('Audit log').click();
  await app.page.getByRole('group', { name: 'Entries' }).getByRole('button').first().waitFor();
  await at('audit');
  await app.page.getByLabel('Filter the log').fill('git commit');
  await app.button(/git commit -am/).click();
  await expect(app.page.getByRole('dialog')).toContainText('Never force-push');
  await at('audit-entry');
  await app.page.keyboard.press('Escape');
  await app.button('Usage').click();
  await app.page.getByRole('table').first().waitFor();
  await at('usage');
  await app.button('Sharing').click();
  relay.fail(() => ({ status: 422, body: 'Unknown repository' }));
  await app.page.getByLabel('Address').first().fill(relay.url);
  await app.page.getByLabel('Token').fill(RELAY_TOKEN);
  await app.page.keyboard.press('Enter');
  await app.page.getByText('On', { exact: true }).waitFor();
  await app.button(/^Idle Keep the/).click();
  await app.send('Thanks');
  await app.button(/^Sharing/).click();
  await app.button('Retry').first().waitFor();
  await at('sharing');
  await app.button('Settings').click();
  await app.page.getByLabel('Default agent').waitFor();
  await at('settings');

  await app.button(/^Working Rewrite/).click();
  renameSync(join(machine.code, 'docs-site'), join(machine.home, 'moved'));
  machine.kill(machine.agentProcesses());
  await app.button('Try again').waitFor();
  await at('failed');
}

export async function tour({ machine, model, start }, visit: (app, name: string) => Promise<void>) {
  const relay = await startRelay(machine);
  CLIS.codex.install(machine, model.url);
  machine.settings({
    rules: { allow: ['Bash(npm test *)'], deny: ['Read(**/.env)'] },
    sandbox: { hidden: ['~/private', '~/clients'], env: ['NPM_TOKEN'] },
  });
  const repo = machine.repo('storefront', { 'src/cart.js': CART });
  for (const name of ['billing-api', 'docs-site', 'inventory', 'mobile-app']) machine.repo(name);
  machine.repo('design-system', {
    '.mcp.json': { mcpServers: { storybook: { command: 'npx', args: ['storybook-mcp'] } } },
  });
  const github = await startGitHub(machine, repo);
  const app = await start();
  const world = { app, machine, model, repo, relay, github, at: (name: string) => visit(app, name) };
  await firstStart(world);
  await aTurn({ ...world, folder: machine.worktree(repo, 'round-totals') });
  for (const leg of [terminal, others, changes, ship, sandbox, pages, task]) await leg(world);
  relay.close();
  github.close();
}
