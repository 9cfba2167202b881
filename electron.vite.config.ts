import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const LICENCES = { fileName: 'third-party-licences.md' };

/** The sandbox's proxy imports this large library to open TLS connections, which Gatehouse never has it do. */
const withoutForge: Plugin = {
  name: 'without-node-forge',
  enforce: 'pre',
  resolveId: (id) => (id === 'node-forge' ? '\0node-forge' : undefined),
  load: (id) => (id === '\0node-forge' ? 'export default { asn1: {}, pki: {} };' : undefined),
};

// Only `dependencies` (SQLite) and the pty stay outside the bundles.
export default defineConfig({
  main: {
    plugins: [withoutForge],
    // Only `npm run dev` gives this a value. Every other build drops the code that depends on it.
    define: { DEV_PAGE_ORIGIN: 'undefined' },
    // Plain Node, which runs the same source under test, loads these builds. The others export different names.
    resolve: { alias: [{ find: /^@xterm\/(addon-\w+)$/, replacement: '@xterm/$1/lib/$1.js' }] },
    build: {
      license: LICENCES,
      rollupOptions: {
        // The optional pty, and native modules that the Copilot SDK and ws can use, and that Gatehouse does without.
        external: ['node-pty', 'koffi', 'bufferutil', 'utf-8-validate'],
        input: {
          index: 'main/index.ts',
          'store-worker': 'main/store/worker.ts',
          'terminal-host': 'main/terminal/host/index.ts',
          check: 'main/cli/index.ts',
        },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { input: 'preload/index.ts', output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      minify: true,
      license: LICENCES,
      chunkSizeWarningLimit: 1000,
      assetsInlineLimit: 0,
      rollupOptions: { input: 'renderer/index.html' },
    },
  },
});
