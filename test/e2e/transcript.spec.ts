import { join } from 'node:path';
import { bash, say, sayInTwo, think, tool } from '../support/model.ts';
import { expect, test } from '../support/app.ts';
import { storeOutput, storeReplies } from '../support/history.ts';
import { writeFiles } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';

const paragraphs = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `Paragraph ${from + index}. ${'Some words. '.repeat(40)}\n\n`).join(
    '',
  );

async function openHistory(machine, start, replies: string[], output?: string) {
  const core = await openTestCore(machine);
  await storeReplies(core.store, 'long', replies);
  if (output) await storeOutput(core.store, 'long', output);
  await core.close();
  const app = await start();
  await app.page.keyboard.press('ControlOrMeta+k');
  await app.page.getByRole('option', { name: 'long shop' }).click();
  return app;
}

test('Markdown streams in, thinking is folded, and nothing in it is live', async ({ app, model }) => {
  const seen = Promise.withResolvers();
  const rest =
    '\n\n<img src=x onerror="document.title=1">\n\n![pixel](https://example.com/p.png) [bad](javascript:alert(1)) [file](file:///etc/passwd) [good](https://example.com/)';
  model.replies([think('A private thought.'), sayInTwo('# Heading\n\n| a |\n| - |\n| b |', seen.promise, rest)]);
  await app.send('Go');
  await expect(app.transcript.getByRole('cell', { name: 'b' })).toBeVisible();
  await expect(app.state).toHaveText('Working');
  seen.resolve(null);
  await expect(app.transcript).toContainText('<img src=x');
  await expect(app.transcript.locator('img')).toHaveCount(0);
  await expect(app.transcript.getByRole('link')).toHaveText(['[Image: pixel]', 'good']);
  await expect(app.transcript).toContainText('1K in · 200 out · $');

  await expect(app.transcript).not.toContainText('A private thought.');
  await app.button('Thought').click();
  await expect(app.transcript).toContainText('A private thought.');

  await app.electronApp.evaluate(
    ({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)),
  );
  await app.transcript.getByRole('link', { name: 'good' }).click();
  await expect.poll(() => app.electronApp.evaluate(() => globalThis.opened)).toBe('https://example.com/');
});

test('a long transcript is virtual, follows its end, and stays put once scrolled up', async ({ app, model }) => {
  const scrolled = Promise.withResolvers();
  const paragraph = (number: number) => app.transcript.getByText(`Paragraph ${number}.`);
  model.replies([sayInTwo(paragraphs(0, 1000), scrolled.promise, paragraphs(1000, 1100))]);
  await app.send('Write a lot');
  await expect(paragraph(999)).toBeInViewport();
  expect(await app.transcript.locator('p').count()).toBeLessThan(100);

  await app.transcript.hover();
  await app.page.mouse.wheel(0, -300);
  await expect(app.button('Jump to latest')).toBeVisible();
  scrolled.resolve(null);
  await expect(app.state).toHaveText('Idle');
  await expect(paragraph(993)).toBeInViewport();
  await app.button('Jump to latest').click();
  await expect(paragraph(1099)).toBeInViewport();

  await app.page.reload();
  await expect(paragraph(1099)).toBeInViewport();
  await app.transcript.press('Home');
  await expect(app.transcript.getByText('Write a lot')).toBeInViewport();
  await app.transcript.press('End');
  await expect(paragraph(1099)).toBeInViewport();
  await expect(app.button('Jump to latest')).toBeHidden();
});

test('text does not jump when a long reply is scrolled back into view', async ({ machine, start }) => {
  const replies = Array.from({ length: 40 }, (_, seq) => paragraphs(5 * seq, 5 * seq + 5));
  const app = await openHistory(machine, start, replies);
  const row = (seq: number) => app.transcript.locator(`[data-seq="${seq}"]`);
  const bottomOf = (seq: number) =>
    row(seq).evaluate(
      (each) => each.getBoundingClientRect().bottom - each.closest('.transcript').getBoundingClientRect().top,
    );
  await expect(app.transcript.getByText('Paragraph 199.')).toBeInViewport();
  await app.transcript.press('Home');
  await expect(row(1)).toBeAttached();
  const top = (await bottomOf(0)) - 100;
  await app.transcript.evaluate((box) => box.scrollTo(0, 5000));
  await expect(row(1)).not.toBeAttached();

  await app.transcript.evaluate((box, to) => box.scrollTo(0, to), top);
  await expect(row(0)).toBeInViewport();
  await expect.poll(() => bottomOf(0)).toBeCloseTo(100, -1);
});

test('End and Home reach the very ends of a diff whose rows differ in height', async ({ app, model, repo }) => {
  const rows = (count: number, words: number) => `${'word '.repeat(words)}\n`.repeat(count);
  const content = `the first line\n${rows(2000, 1)}${rows(200, 150)}the last line\n`;
  model.replies([tool('Write', { file_path: join(repo, 'uneven.txt'), content })]);
  await app.send('Write');
  const diff = app.approval.getByRole('group', { name: 'Diff' });
  await expect(diff.getByText('the first line')).toBeInViewport();
  await diff.press('End');
  await expect(diff.getByText('the last line')).toBeInViewport();
  await diff.press('Home');
  await expect(diff.getByText('the first line')).toBeInViewport();
});

test('a virtual list takes clicks while it scrolls', async ({ app, model, repo }) => {
  model.replies([tool('Write', { file_path: join(repo, 'long.txt'), content: 'a line\n'.repeat(2000) })]);
  await app.send('Write');
  const diff = app.approval.getByRole('group', { name: 'Diff' });
  await expect(diff).toContainText('a line');
  const seen = await diff.evaluate(async (box) => {
    const values = new Set();
    for (let frame = 0; frame < 20; frame++) {
      box.scrollBy(0, 5);
      await new Promise(requestAnimationFrame);
      values.add(getComputedStyle(box.firstElementChild).pointerEvents);
    }
    return [...values];
  });
  expect(seen).toEqual(['auto']);
});

test('a history taller than a page can be opens at its end, and all of it is in reach', async ({ machine, start }) => {
  const tall = (seq: number) => `Top ${seq}.\n\n${'x\n\n'.repeat(60)}End ${seq}.`;
  const app = await openHistory(
    machine,
    start,
    Array.from({ length: 20_000 }, (_, seq) => tall(seq)),
  );
  const inView = (text: string) => expect(app.transcript.getByText(text)).toBeInViewport();
  async function scrollToButton(name: string, top: number) {
    await app.transcript.hover();
    await expect(async () => {
      await app.page.mouse.wheel(0, top);
      await expect(app.button(name)).toBeInViewport({ timeout: 500 });
    }).toPass();
    await app.button(name).click();
  }
  await inView('End 19999.');
  await scrollToButton('Show earlier', -1e8);
  await inView('Top 18000.');
  await scrollToButton('Show earlier', -1e8);
  await inView('Top 17000.');
  await scrollToButton('Show later', 1e8);
  await inView('End 18000.');
  await app.button('Jump to latest').click();
  await inView('End 19999.');
});

test('a diff taller than a page can be is shown in parts', async ({ app, model, repo }) => {
  model.replies([
    tool('Write', { file_path: join(repo, 'tall.txt'), content: `${'\n'.repeat(200_000)}the last line\n` }),
  ]);
  await app.send('Write');
  await expect(app.approval).toContainText('Part 1 of 2');
  await app.button('Next part').click();
  await expect(app.approval.getByText('the last line')).toBeInViewport();
});

test('long output is folded and still reachable', async ({ app, model }) => {
  model.replies([bash('seq 1001 4000')]);
  await app.send('Count');
  await expect(app.transcript).toContainText('39994000');
  await expect(app.transcript).not.toContainText('1002');
  await app.button('Show all').click();
  const output = app.transcript.getByRole('group', { name: 'Output' });
  await expect(output.getByText('1001')).toBeVisible();
  await expect(async () => {
    await output.evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await expect(output.getByText('4000')).toBeVisible({ timeout: 500 });
  }).toPass();
});

test('an output that is too large to parse at once is shown whole', async ({ machine, start }) => {
  const lines = Array.from({ length: 30_000 }, (_, index) => `0%\r\x1b[32mbuilt ${index}.\x1b[0m`);
  const app = await openHistory(machine, start, ['Building.'], lines.join('\n'));
  await expect(app.transcript).toContainText('built 29999.');
  await app.button('Show all').click();
  const output = app.transcript.getByRole('group', { name: 'Output' });
  await expect(output.getByText('built 0.', { exact: true })).toBeVisible();
  await output.press('End');
  await expect(output.getByText('built 29999.', { exact: true })).toBeVisible();
});

test('each session keeps its own draft, also over a restart', async ({ machine, model, start }) => {
  for (const name of ['one', 'two']) machine.repo(name);
  model.replies([say('Hello.')]);
  const app = await start();
  await app.launch('one');
  await app.send('First session');
  await app.message.fill('draft\nof one');
  await app.launch('two');
  await expect(app.message).toHaveValue('');
  await app.message.fill('draft of two');
  await app.electronApp.close();

  const again = await start();
  await expect(again.message).toHaveValue('draft of two');
  await again.sessionRow(/First session/).click();
  await expect(again.message).toHaveValue('draft\nof one');
});

test("an MCP server's form checks its fields, after the repository has been trusted", async ({
  machine,
  model,
  start,
}) => {
  const repo = machine.repo('shop', {
    '.mcp.json': {
      mcpServers: { forms: { command: 'node', args: [join(import.meta.dirname, '../support/form-server.mjs')] } },
    },
  });
  model.replies([tool('mcp__forms__release', {})]);
  const app = await start();
  await app.button('Launch shop').click();
  await expect(app.page.getByRole('dialog', { name: 'Trust shop?' })).toContainText('form-server.mjs');
  await app.button('Trust and launch').click();
  await app.send('Release');
  await app.button('Allow once').click();
  await app.question.getByLabel('Replicas').fill('12');
  await app.button('Answer').click();
  await expect(app.question.getByRole('alert')).toHaveText(['This needs an answer.', 'Enter 9 or less.']);
  await app.question.getByLabel('Release name').fill('Maple');
  await app.question.getByLabel('Replicas').fill('4');
  await app.question.getByRole('radio', { name: 'eu' }).check();
  await app.button('Answer').click();
  await expect(app.state).toHaveText('Idle');
  expect(model.wasTold(String.raw`\"name\":\"Maple\",\"replicas\":4,\"region\":\"eu\",\"notify\":false`)).toBe(true);

  await app.button('Stop session').click();
  writeFiles(repo, { '.mcp.json': { mcpServers: { other: { command: 'true' } } } });
  await app.button('Resume session').click();
  await expect(app.page.getByRole('dialog')).toContainText('changed since you trusted');
});

test('the transcript keeps following through a burst of tool calls', async ({ app, model }) => {
  model.replies([say('A line.\n\n'.repeat(40))], ...Array.from({ length: 60 }, () => [bash('ls')]), [
    say('The last word.'),
  ]);
  await app.send('Fill the window');
  await expect(app.transcript).toContainText('Finished in');
  await app.send('Go');
  await expect(app.transcript.getByText('The last word.')).toBeInViewport();
});
