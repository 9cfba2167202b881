import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { guardianSays, verdictOf } from '../support/clis.ts';
import { writeFiles } from '../support/machine.ts';
import { bash, say, tool } from '../support/model.ts';

test('a proposed rule is edited, always allowed, counted, explained and revoked', async ({ app, model, repo }) => {
  const write = (name: string) => [tool('Write', { file_path: join(repo, name), content: 'x' })];
  model.replies([bash('mkdir -p a/one')], [bash('mkdir -p a/two')], write('src/a.ts'), write('docs/b.md'), [
    bash('mkdir three'),
  ]);
  await app.send('Go');
  await app.button('Edit rule').click();
  const rule = app.approval.getByRole('textbox', { name: 'Rule' });
  await expect(rule).toHaveValue('Bash(mkdir *)');
  await rule.fill('Bash(mkdir -p *');
  await expect(app.approval.getByRole('alert')).toContainText('closing ) is missing');
  await expect(app.button('Always allow')).toBeDisabled();
  await rule.fill('Bash(mkdir -p *)');
  await app.button('Always allow').click();
  await expect(app.approval).toContainText('src/a.ts');
  await app.button('Edit rule').click();
  await app.button('All edits').click();
  await expect(app.button('Allow for session')).toHaveAccessibleDescription(
    'edits anywhere in the repository, for this session',
  );
  await app.button('Allow for session').click();
  await expect(app.approval).toContainText('mkdir three');
  await app.button('Deny').click();
  await expect(app.transcript).toContainText('Allowed by Bash(mkdir -p *)');
  expect(['a/two', 'docs/b.md', 'three'].map((name) => existsSync(join(repo, name)))).toEqual([true, true, false]);

  await app.button('Rules').click();
  await expect(app.page.getByRole('group', { name: 'Bash(mkdir -p *)' })).toContainText('shop1 hit');
  await app.page.getByRole('textbox', { name: 'Command' }).fill('ls && mkdir -p x');
  await expect(app.page.getByRole('status')).toContainText(/Would run.*built-in list.*Covered by Bash\(mkdir -p \*\)/);
  const grants = app.page.getByRole('region', { name: 'Allowed for Go' });
  await expect(grants).toContainText('Edit(./**)');
  await app.button('Revoke all').click();
  await expect(grants).toBeHidden();
  await app.button('Revoke Bash(mkdir -p *)').click();
  await expect(app.page.getByRole('status')).toContainText('Would ask you');
  await expect(app.page.getByRole('main')).toContainText('None yet');
});

test('in a small window, the dialog shows a whole short diff, the session and what the agent said', async ({
  app,
  model,
  repo,
}) => {
  const content = Array.from({ length: 7 }, (_, line) => `export const line${line} = ${line};\n`).join('');
  model.replies([say('The totals need constants.'), tool('Write', { file_path: join(repo, 'src/a.ts'), content })]);
  await app.resize(900, 600);
  await app.send('Mend the totals');
  await expect(app.approval).toContainText(/Mend the totals.*The totals need constants\..*line6/);
  const action = app.approval.getByRole('group', { name: 'The action' });
  expect(await action.evaluate((body) => body.scrollHeight - body.clientHeight)).toBe(0);
  await expect(app.approval.getByRole('button', { name: /allow/i })).toHaveText([
    /^Allow onceonly this edit/,
    /^Allow for sessionedits .*, for this session/,
    /^Always allowedits .*, in shop from now on/,
  ]);
});

test('Rules suggests what would have spared prompts, and shows what a rule would change', async ({ app, model }) => {
  model.replies([bash('mkdir one')], [bash('mkdir two')], [bash('touch refused')]);
  await app.send('Go');
  for (const [command, button] of [
    ['mkdir one', 'Allow once'],
    ['mkdir two', 'Allow once'],
    ['touch refused', 'Deny'],
  ]) {
    await expect(app.approval).toContainText(command);
    await app.button(button).click();
  }
  await expect(app.state).toHaveText('Idle');

  await app.button('Rules').click();
  const suggested = app.page.getByRole('region', { name: 'Suggested rules' });
  await expect(suggested).toContainText('Bash(mkdir *) would have allowed 2 calls this week, and none that you denied');
  await app.page.getByRole('textbox', { name: 'New rule' }).fill('Bash(touch *)');
  await expect(app.page.getByRole('list', { name: /^Past calls/ })).toHaveText(
    /touch refusedYou denied itAsks → allowed/,
  );
  await app.button('Add Bash(mkdir *)').click();
  await expect(suggested).toBeHidden();
  await expect(app.page.getByRole('group', { name: 'Bash(mkdir *)', exact: true })).toContainText('shop');
});

test('a key that is no setting is pointed out', async ({ machine, start }) => {
  machine.settings({ defaultMod: 'guarded' });
  const app = await start();
  await expect(app.page.getByRole('alert')).toContainText(/defaultMod\b.*defaultMode/);
});

test("the user's Claude Code rules are imported after a preview", async ({ machine, start }) => {
  writeFiles(machine.home, {
    '.claude/settings.json': {
      permissions: { allow: ['Bash(npm test:*)', 'Bash(curl:*)', 'Bash(x'], deny: ['Read(.env)'] },
    },
  });
  const app = await start();
  await app.button('Rules').click();
  await app.button('Import from Claude Code…').click();
  await expect(app.page.getByRole('dialog')).toContainText('Bash(x is not a valid rule');
  await app.page.getByRole('checkbox', { name: /curl/ }).uncheck();
  await app.button('Import 2 rules').click();
  await expect(app.page.getByRole('group', { name: 'Bash(npm test *)' })).toBeVisible();
  expect(JSON.parse(readFileSync(join(machine.data, 'settings.json'), 'utf8')).rules).toEqual({
    allow: ['Bash(npm test *)'],
    deny: ['Read(.env)'],
  });
});

test("the guardian's denial opens its modal, and the audit log is filtered and exported", async ({
  machine,
  model,
  repo,
  start,
}) => {
  machine.settings({ defaultMode: 'guarded' });
  guardianSays(model, verdictOf('allow', 'low'), verdictOf('deny', 'high'));
  model.replies([bash('touch cleared')], [bash('=cmd "a,b"\ntouch upheld')]);
  const app = await start();
  await app.launch('shop');
  await app.send('Go');
  await expect(app.review).toContainText(
    /The guardian would not allow this, and rates its risk high\..*30 of 100, where higher is worse.*Cost <?\$/,
  );
  await app.button('Deny').click();
  await expect(app.transcript).toContainText('Allowed by the guardian');
  expect(['cleared', 'upheld'].map((name) => existsSync(join(repo, name)))).toEqual([true, false]);

  await app.button('Audit log').click();
  const entries = app.page.getByRole('group', { name: 'Entries' }).getByRole('button');
  await expect(entries).toHaveCount(3);
  await expect(entries.last()).toContainText('Launch: 5 checks passed');
  await app.page.getByLabel('Outcome').selectOption('Denied');
  await expect(entries).toHaveCount(1);
  await app.saveDialogsTo(machine.root);
  for (const format of ['CSV', 'JSONL']) {
    await app.button(`Export ${format}`).click();
    await expect(app.page.getByRole('main')).toContainText(
      `Saved 1 entry to ${join(machine.root, `gatehouse-audit.${format.toLowerCase()}`)}`,
    );
  }
  expect(readFileSync(join(machine.root, 'gatehouse-audit.csv'), 'utf8')).toContain(
    `"Bash","'=cmd ""a,b""\ntouch upheld","medium","denied","person"`,
  );
  expect(JSON.parse(readFileSync(join(machine.root, 'gatehouse-audit.jsonl'), 'utf8')).subject.action.command).toBe(
    '=cmd "a,b"\ntouch upheld',
  );
  await entries.click();
  await expect(app.page.getByRole('dialog')).toContainText('touch upheld');
});
