import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { guardianSays, verdictOf } from '../support/clis.ts';
import { writeFiles } from '../support/machine.ts';
import { bash, tool } from '../support/model.ts';

test('a proposed rule is edited, always allowed, counted, explained and revoked', async ({ app, model, repo }) => {
  const write = (name: string) => [tool('Write', { file_path: join(repo, name), content: 'x' })];
  model.replies([bash('mkdir -p a/one')], [bash('mkdir -p a/two')], write('src/a.ts'), write('docs/b.md'), [
    bash('mkdir three'),
  ]);
  await app.send('Go');
  const rule = app.approval.getByRole('textbox', { name: 'Rule' });
  await expect(rule).toHaveValue('Bash(mkdir *)');
  await rule.fill('Bash(mkdir -p *');
  await expect(app.approval.getByRole('alert')).toContainText('closing ) is missing');
  await expect(app.button('Always allow')).toBeDisabled();
  await rule.fill('Bash(mkdir -p *)');
  await app.button('Always allow').click();
  await app.button('Allow edits in this repository for the session').click();
  await expect(app.approval).toContainText('mkdir three');
  await app.button('Deny').click();
  await expect(app.transcript).toContainText('Allowed by Bash(mkdir -p *)');
  expect(['a/two', 'docs/b.md', 'three'].map((name) => existsSync(join(repo, name)))).toEqual([true, true, false]);

  await app.button('Rules').click();
  await expect(app.page.getByRole('group', { name: 'Bash(mkdir -p *)' })).toContainText('shop1 hit');
  await app.page.getByRole('textbox', { name: 'Command' }).fill('ls && mkdir -p x');
  await expect(app.page.getByRole('status')).toContainText(/Would run.*built-in list.*Covered by Bash\(mkdir -p \*\)/);
  for (const text of ['Bash(mkdir -p *)', 'Edit(./**)']) await app.button(`Revoke ${text}`).click();
  await expect(app.page.getByRole('status')).toContainText('Would ask you');
  await expect(app.page.getByRole('main')).toContainText('None yet');
});

test("the user's Claude Code rules are imported after a preview", async ({ machine, start }) => {
  writeFiles(machine.home, {
    '.claude/settings.json': {
      permissions: { allow: ['Bash(npm test:*)', 'Bash(curl:*)', 'Skill(x)'], deny: ['Read(.env)'] },
    },
  });
  const app = await start();
  await app.button('Rules').click();
  await app.button('Import from Claude Code…').click();
  await expect(app.page.getByRole('dialog')).toContainText('Skill(x) is not a valid rule');
  await app.page.getByRole('checkbox', { name: /curl/ }).uncheck();
  await app.button('Import 2 rules').click();
  await expect(app.page.getByRole('group', { name: 'Bash(npm test:*)' })).toBeVisible();
  expect(JSON.parse(readFileSync(join(machine.data, 'settings.json'), 'utf8')).rules).toEqual({
    allow: ['Bash(npm test:*)'],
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
  await expect(app.review).toContainText(/Denied.*High risk.*Score 30 of 100.*Cost <?\$/);
  await app.button('Deny').click();
  await expect(app.transcript).toContainText('Allowed by the guardian');
  expect(['cleared', 'upheld'].map((name) => existsSync(join(repo, name)))).toEqual([true, false]);

  await app.button('Audit log').click();
  const entries = app.page.getByRole('group', { name: 'Entries' }).getByRole('button');
  await expect(entries).toHaveCount(7);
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
