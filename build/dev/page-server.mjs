import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { createServer, mergeConfig } from 'vite';
import { giveUp } from '../shell.mjs';
import { bundleFolder, port } from './profile.mjs';

const HOST = '127.0.0.1';
export const pageOrigin = `http://${HOST}:${port}`;

/**
 * The policy of main/desktop/page.ts, plus Vite's socket and the tags that Vite adds. Whatever else the built app
 * would block is blocked here too.
 * @param {string} nonce
 */
const policyFor = (nonce) =>
  [
    "default-src 'none'",
    `script-src 'self' 'nonce-${nonce}'`,
    `style-src 'self' 'nonce-${nonce}'`,
    `connect-src ws://${HOST}:${port}`,
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Takes this checkout's port, or ends this process. */
export async function claimPort() {
  const httpServer = createHttpServer();
  try {
    await once(httpServer.listen(port, HOST), 'listening');
  } catch (error) {
    giveUp(`${error}. Is \`npm run dev\` already running in this checkout? If not, set GATEHOUSE_DEV_PORT.`);
  }
  return httpServer;
}

/**
 * Serves the renderer's source, with hot reload.
 * @param {import('node:http').Server} httpServer
 * @param {import('vite').InlineConfig} config
 */
export async function servePage(httpServer, config) {
  const nonce = randomBytes(16).toString('hex');
  const vite = await createServer(
    mergeConfig(config, {
      // Vite's plugins recognise a prebuilt dependency by the `node_modules` in its path.
      cacheDir: join(bundleFolder, 'node_modules', '.vite'),
      html: { cspNonce: nonce },
      dev: { sourcemap: { js: true, css: true } },
      // Finding every dependency at the start saves a reload each time that the page first imports one.
      optimizeDeps: { entries: ['index.html'] },
      server: {
        // Vite's own server would end this process on SIGTERM, before the app has stopped its agents.
        middlewareMode: true,
        ws: { server: httpServer },
        cors: false,
        headers: { 'content-security-policy': policyFor(nonce) },
      },
    }),
  );
  httpServer.on('request', vite.middlewares);
}
