import { app, safeStorage } from 'electron';
import type { Cipher } from '../settings/tokens.ts';

export const keyStore: Cipher = {
  async available() {
    await app.whenReady();
    // Without a key ring, Linux falls back to a fixed password, which protects nothing.
    return (
      safeStorage.isEncryptionAvailable() &&
      (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text')
    );
  },
  encrypt: (text) => safeStorage.encryptString(text),
  decrypt: (bytes) => safeStorage.decryptString(bytes),
};
