// Loaded into Electron's installer, which on its own reports every network fault as "fetch failed".
import { subscribe } from 'node:diagnostics_channel';

subscribe('undici:request:error', (message) => {
  const { request, error } = /** @type {{ request: { origin: string }, error: NodeJS.ErrnoException }} */ (message);
  // When every address of a host fails, the error has a code and no message.
  console.error(`${request.origin}: ${error.message || error.code}`);
});
