import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/support/seed.ts'], expect: { requireAssertions: true, poll: { timeout: 20_000 } } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { ...shared, name: 'agents', include: ['test/agents/**/*.test.ts'], testTimeout: 90_000 } },
    ],
  },
});
