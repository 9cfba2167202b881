import { readFile, rename, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { ProblemError } from '../../shared/problem.ts';
import type { Destination } from '../../shared/sharing.ts';
import type { Redactor } from '../common/redactor.ts';
import { Serial } from '../common/serial.ts';

/** The system's key store. */
export interface Cipher {
  available(): Promise<boolean>;
  encrypt(text: string): Promise<Buffer>;
  decrypt(bytes: Buffer): Promise<string>;
}

const stored = z.record(z.string(), z.object({ encrypted: z.string().optional(), plain: z.string().optional() }));

/** Tokens, in a file that only its owner can read: encrypted where there is a key store. */
export class Tokens {
  readonly #file: string;
  readonly #cipher: Cipher | undefined;
  readonly #redactor: Redactor;
  readonly #serial = new Serial();

  constructor(file: string, cipher: Cipher | undefined, redactor: Redactor) {
    this.#file = file;
    this.#cipher = cipher;
    this.#redactor = redactor;
  }

  async hasKeyStore(): Promise<boolean> {
    return (await this.#cipher?.available()) ?? false;
  }

  /** Does not open the key store, which may ask for a password. */
  async has(name: Destination): Promise<boolean> {
    return name in (await this.#read());
  }

  /** Nothing for a token that the key store can no longer open. */
  async get(name: Destination): Promise<string | undefined> {
    const { encrypted, plain } = (await this.#read())[name] ?? {};
    try {
      const token =
        encrypted && (await this.hasKeyStore()) ? await this.#cipher?.decrypt(Buffer.from(encrypted, 'base64')) : plain;
      if (token) this.#redactor.learn(token);
      return token;
    } catch {
      return undefined;
    }
  }

  /** An empty token removes it. */
  set(name: Destination, given: string): Promise<void> {
    return this.#serial.run(async () => {
      const token = given.trim().replace(/^Bearer\s+/i, '');
      if (/[^!-~]/.test(token))
        throw new ProblemError({ message: 'A token holds no spaces or special characters.', hint: 'Copy it again.' });
      const encrypted =
        token && (await this.hasKeyStore()) ? (await this.#cipher?.encrypt(token))?.toString('base64') : undefined;
      const all = { ...(await this.#read()), [name]: encrypted ? { encrypted } : token ? { plain: token } : undefined };
      await writeFile(`${this.#file}.new`, JSON.stringify(all), { mode: 0o600, flush: true });
      await rename(`${this.#file}.new`, this.#file);
    });
  }

  #read(): Promise<z.infer<typeof stored>> {
    return readFile(this.#file, 'utf8')
      .then((text) => stored.parse(JSON.parse(text)))
      .catch(() => ({}));
  }
}
