import { app, safeStorage } from 'electron';
import type { Cipher } from '../settings/tokens.ts';
import { cipherOf } from './cipher.ts';

const opened = (): Promise<Cipher> => app.whenReady().then(() => cipherOf(safeStorage, process.platform));

export const keyStore: Cipher = {
  available: async () => (await opened()).available(),
  encrypt: async (text) => (await opened()).encrypt(text),
  decrypt: async (bytes) => (await opened()).decrypt(bytes),
};
