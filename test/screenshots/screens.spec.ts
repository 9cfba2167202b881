// `npm run screenshots` draws every screen in both themes and at three sizes into test-results/screens, and the docs'
// own into docs/images.
import { join } from 'node:path';
import { test } from '../support/app.ts';
import { LONG_TURN_ENV, LONG_TURN_FILES, LONG_TURN_PROMPT, LONG_TURN_RULES, longTurn } from '../support/long-turn.ts';
import { projectRoot } from '../support/machine.ts';
import { tour } from '../support/tour.ts';

const IN_DOCS = {
  approval: 'light',
  overview: 'light',
  changes: 'dark',
  palette: 'light',
  sandbox: 'light',
  terminal: 'dark',
  turn: 'light',
};
const SIZES = { small: [900, 600], large: [1600, 1000], usual: [1240, 800] };

async function draw(app, name: string) {
  for (const [size, [width, height]] of Object.entries(SIZES)) {
    await app.resize(width, height);
    for (const colorScheme of ['dark', 'light'] as const) {
      await app.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await app.page.screenshot({
        path: join(projectRoot, 'test-results/screens', `${name}-${size}-${colorScheme}.png`),
      });
      if (size === 'usual' && IN_DOCS[name] === colorScheme)
        await app.page.screenshot({ path: join(projectRoot, 'docs/images', `${name}.png`) });
    }
  }
}

test('screens', ({ machine, model, start }) => tour({ machine, model, start }, draw));

test('a long turn', async ({ machine, model, start }) => {
  Object.assign(machine.env, LONG_TURN_ENV);
  machine.settings({ rules: { allow: LONG_TURN_RULES } });
  model.replies(...longTurn(machine.repo('storefront', LONG_TURN_FILES)));
  const app = await start();
  await app.launch('storefront');
  await app.send(LONG_TURN_PROMPT);
  await app.button('3 files changed').waitFor();
  await draw(app, 'turn');
  for (const name of [/^Ran \d+ commands/, /^Edit src\/cart/, /^Check the preview/, /^node serve/])
    await app.button(name).click();
  await app.page.getByText('on port 5173').waitFor();
  await draw(app, 'turn-unfolded');
});
