// `npm run screenshots` draws every screen in both themes into test-results/screens, and the docs' own into docs/images.
import { join } from 'node:path';
import { bash, say, think, tool } from '../support/model.ts';
import { expect, test } from '../support/app.ts';
import { projectRoot } from '../support/machine.ts';

const IN_DOCS = ['approval-light'];

async function shoot({ page }, name: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const file = `${name}-${colorScheme}`;
    await page.screenshot({ path: join(projectRoot, 'test-results/screens', `${file}.png`) });
    if (IN_DOCS.includes(file)) await page.screenshot({ path: join(projectRoot, 'docs/images', `${name}.png`) });
  }
}

const CART = `export function total(items, discount = 0) {
  const sum = items.reduce((all, item) => all + item.price * item.count, 0);
  return sum - sum * discount;
}
`;

test('screens', async ({ machine, model, start }) => {
  const repo = machine.repo('storefront', { 'src/cart.js': CART });
  for (const name of ['billing-api', 'design-system', 'docs-site', 'mobile-app']) machine.repo(name);
  const app = await start();
  await expect(app.page.getByRole('group', { name: 'Claude Code' })).toContainText('Ready');
  await shoot(app, 'home');
  await app.button('Settings').click();
  await shoot(app, 'settings');
  await app.button('Options for storefront').click();
  await shoot(app, 'launch-menu');
  await app.page.keyboard.press('Escape');
  await app.launch('storefront');
  await shoot(app, 'empty-session');

  const file_path = join(repo, 'src/cart.js');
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
        old_string: '  return sum - sum * discount;',
        new_string: '  const cents = Math.round(sum * (1 - discount) * 100);\n  return cents / 100;',
      }),
    ],
    [bash('git diff --stat && node --check src/cart.js', 'Check the change')],
    [bash('git commit -am "Round totals" && git push --force origin main', 'Publish the fix')],
    [
      say(
        'Totals are now rounded to whole cents:\n\n```js\ntotal([{ price: 9.99, count: 3 }], 0.15); // 25.47\n```\n\nI have **not** pushed anything.',
      ),
    ],
  );
  await app.send('Cart totals sometimes show fractions of a cent. Please fix that.');
  await app.question.getByRole('radio').first().check();
  await app.armed();
  await shoot(app, 'question');
  await app.button('Answer').click();
  await expect(app.approval).toContainText('Math.round');
  await app.armed();
  await shoot(app, 'approval');
  await app.button('Allow once').click();
  await expect(app.approval).toContainText('git diff');
  await app.button('Allow once').click();
  await expect(app.approval).toContainText('--force');
  await app.armed();
  await shoot(app, 'hazard');
  await app.approval.getByRole('textbox', { name: 'Reason' }).fill('Never force-push main.');
  await app.button('Deny').click();
  await expect(app.state).toHaveText('Idle');
  await shoot(app, 'session');
});
