import { expect, test } from '../support/app.ts';
import { storeReplies } from '../support/history.ts';
import { openTestCore } from '../support/open-core.ts';

test('search and find jump to matches deep in a long transcript', async ({ machine, start }) => {
  const core = await openTestCore(machine);
  await storeReplies(
    core.store,
    'long',
    Array.from({ length: 3000 }, (_, seq) =>
      seq % 1000 === 200 ? `A needle at ${seq}.` : `Line ${seq}.\n\n`.repeat(1 + (seq % 7)),
    ),
  );
  await core.close();
  const { page, transcript } = await start();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('NEEDLE');
  await expect(page.getByRole('option')).toHaveText([/2200/, /1200/, / 200/]);
  await page.getByRole('option', { name: /1200/ }).click();
  await expect(transcript.getByText('A needle at 1200.')).toBeInViewport();
  await expect(page.getByRole('search')).toContainText('2 of 3');
  await page.keyboard.press('Enter');
  await expect(transcript.getByText('A needle at 200.')).toBeInViewport();
  await expect.poll(() => page.evaluate(() => [...CSS.highlights.get('current')].map(String))).toEqual(['needle']);
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('Line 2501.');
  await expect(transcript.getByText('Line 2501.').first()).toBeInViewport();
});
