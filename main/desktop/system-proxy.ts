import { app, session } from 'electron';
import type { SystemProxy } from '../process/network.ts';

/** Chromium follows the system's settings, proxy scripts included. */
export const systemProxy: SystemProxy = async (url) => {
  await app.whenReady();
  return session.defaultSession.resolveProxy(url);
};
