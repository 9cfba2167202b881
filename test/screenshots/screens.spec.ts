// `npm run screenshots` draws every screen in both themes and at three sizes into test-results/screens, and the docs'
// own into docs/images.
import { join } from 'node:path';
import { test } from '../support/app.ts';
import { projectRoot } from '../support/machine.ts';
import { tour } from '../support/tour.ts';

const IN_DOCS = {
  approval: 'light',
  overview: 'light',
  changes: 'dark',
  palette: 'light',
  sandbox: 'light',
  terminal: 'dark',
};
const SIZES = { small: [900, 600], large: [1800, 1100], usual: [1240, 800] };

test('screens', ({ machine, model, start }) =>
  tour({ machine, model, start }, async (app, name) => {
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
  }));
