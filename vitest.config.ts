import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { leftOutOn } from './test/support/systems.ts';

// Each test's store starts a worker thread from TypeScript. Node checks this cache against each file's content.
process.env.NODE_COMPILE_CACHE = join(import.meta.dirname, 'node_modules', '.cache', 'node-compile');

const shared = {
  tags: [{ name: 'slow', description: '`npm run check` leaves it out.' }],
  exclude: leftOutOn(process.platform),
  sequence: { shuffle: { tests: !!process.env.SHUFFLE } },
  setupFiles: ['test/support/seed.ts'],
  expect: { requireAssertions: true, poll: { timeout: 20_000 } },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { shuffle: !!process.env.SHUFFLE },
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { ...shared, name: 'agents', include: ['test/agents/**/*.test.ts'], testTimeout: 90_000 } },
    ],
  },
});
