import type { SafeStorage } from 'electron';
import type { Cipher } from '../settings/tokens.ts';

/** Without a key ring, Linux falls back to a fixed password, which protects nothing. What it encrypts starts so. */
const FIXED_PASSWORD = 'v10';

/** Electron 41 has only the synchronous calls, and Electron 46 only the others. */
export function cipherOf(storage: SafeStorage, platform: NodeJS.Platform): Cipher {
  const has = (name: keyof SafeStorage): boolean => name in storage;
  if (!has('encryptStringAsync'))
    return {
      available: () =>
        Promise.resolve(
          storage.isEncryptionAvailable() &&
            (platform !== 'linux' || storage.getSelectedStorageBackend() !== 'basic_text'),
        ),
      encrypt: (text) => Promise.resolve(storage.encryptString(text)),
      decrypt: (bytes) => Promise.resolve(storage.decryptString(bytes)),
    };
  return {
    async available() {
      if (!(await storage.isAsyncEncryptionAvailable())) return false;
      return platform !== 'linux' || !(await storage.encryptStringAsync('.')).toString().startsWith(FIXED_PASSWORD);
    },
    encrypt: (text) => storage.encryptStringAsync(text),
    // It also opens what the synchronous call has stored.
    decrypt: async (bytes) => (await storage.decryptStringAsync(bytes)).result,
  };
}
