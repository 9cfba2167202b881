import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { bash, say } from '../support/model.ts';
import { environmentOf } from '../support/outside-sessions.ts';

test('a session of the plain CLI is continued and approved in the window, and handed back', async ({
  machine,
  repo,
  model,
  start,
}) => {
  const inTerminal = async (line: string) =>
    expect(
      await once(spawn('bash', ['-c', line], { cwd: repo, env: environmentOf(machine).env, stdio: 'ignore' }), 'exit'),
    ).toEqual([0, null]);
  model.replies([bash('touch first')], [say('The pelican is mended.')]);
  await inTerminal('claude -p "Mend the pelican" --allowedTools Bash');
  const app = await start();
  const { page, button, transcript } = app;
  await button(/^shop/).click();
  await page
    .getByRole('region', { name: 'Begun in a terminal' })
    .getByRole('button', { name: /Mend the pelican/ })
    .click();
  await expect(transcript).toContainText(
    /touch firstImported.*The pelican is mended.*Imported 1 turn from Claude Code/s,
  );
  await expect(app.state).toHaveText('Idle');

  model.replies([bash('touch second')], [say('And the heron.')]);
  await app.send('Now the heron');
  await app.armed();
  await button('Allow once').click();
  await expect(button('1 file changed')).toBeVisible();
  expect(existsSync(join(repo, 'second'))).toBe(true);
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/Mend the pelican.*is mended.*Now the heron/);

  await app.command('Continue in terminal');
  await button('Stop and copy').click();
  await expect(page.getByText('Copied.')).toBeVisible();
  model.replies([say('The stork too.')]);
  await inTerminal(`${await app.electronApp.evaluate(({ clipboard }) => clipboard.readText())} -p "And the stork"`);
  await button('Resume session').click();
  await expect(transcript).toContainText(/And the heron.*And the stork.*The stork too.*Imported 1 turn/s);
  await expect(transcript.getByText('And the heron.')).toHaveCount(1);
});
