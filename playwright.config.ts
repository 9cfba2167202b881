import { defineConfig } from '@playwright/test';
import { leftOutOn } from './test/support/systems.ts';

export default defineConfig({
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'e2e', testDir: 'test/e2e', testIgnore: leftOutOn(process.platform) },
    { name: 'install', testDir: 'test/install', timeout: 400_000 },
    { name: 'soak', testDir: 'test/soak', timeout: 3_600_000 },
    { name: 'screenshots', testDir: 'test/screenshots', timeout: 600_000 },
  ],
});
