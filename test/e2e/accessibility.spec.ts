import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '../support/app.ts';
import { tour } from '../support/tour.ts';

test('no screen has a serious violation in either theme', async ({ machine, model, start }) => {
  test.setTimeout(300_000);
  const violations = [];
  await tour({ machine, model, start }, async ({ page }, name) => {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      // Otherwise axe opens a second page, which Electron cannot.
      const results = await new AxeBuilder({ page }).setLegacyMode().analyze();
      for (const { id, impact, nodes } of results.violations)
        if (impact === 'serious' || impact === 'critical')
          violations.push(`${name}, ${colorScheme}: ${id} at ${nodes.map(({ target }) => target).join(' | ')}`);
    }
  });
  expect(violations).toEqual([]);
});
