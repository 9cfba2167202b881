import { app, protocol, session } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { isWithin } from '../common/paths.ts';

/** Where `npm run dev` serves the page. The bundler writes the value in, so nothing can set it in a built app. */
declare const DEV_PAGE_ORIGIN: string | undefined;

const SCHEME = 'gatehouse';
export const PAGE_ORIGIN = DEV_PAGE_ORIGIN ?? `${SCHEME}://app`;
export const PAGE_URL = `${PAGE_ORIGIN}/index.html`;

/** This thread also streams a response to the page, and nothing tells when that is done. */
const DELIVERY_MS = 15;
/** The page can crash. In development it gets its script elsewhere. */
const LONGEST_WAIT_MS = DEV_PAGE_ORIGIN ? 0 : 500;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Registers the page's scheme, and forbids navigation and pop-ups. It must run before the app is ready. */
export function restrictPages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => {
      // Vite reloads the page when it cannot swap a module in place.
      if (DEV_PAGE_ORIGIN && event.url === PAGE_URL) return;
      event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/**
 * Serves the built page from `folder`, and gives it no web permission and no network. Resolves once the page has its
 * script: until then, any other work on this thread holds the page up.
 */
export function servePage(folder: string): Promise<void> {
  const delivered = Promise.withResolvers<void>();
  setTimeout(delivered.resolve, LONGEST_WAIT_MS);
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // Outside macOS the spell checker downloads dictionaries from Google.
  if (process.platform !== 'darwin') {
    defaultSession.setSpellCheckerEnabled(false);
    defaultSession.setSpellCheckerLanguages([]);
  }
  protocol.handle(SCHEME, async (request) => {
    const file = join(folder, new URL(request.url).pathname);
    const type = TYPES[extname(file)];
    const allowed = type && request.url.startsWith(`${PAGE_ORIGIN}/`) && isWithin(folder, file);
    const body = allowed ? await readFile(file).catch(() => undefined) : undefined;
    if (!body) return new Response(null, { status: 404 });
    if (extname(file) === '.js') setTimeout(delivered.resolve, DELIVERY_MS);
    return new Response(body, {
      headers: { 'content-type': `${type}; charset=utf-8`, 'content-security-policy': POLICY },
    });
  });
  return delivered.promise;
}
