// A company that inspects its traffic installs its own authority in the system, which Node does not look at by itself.
import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import tls from 'node:tls';
import { messageOf, type Problem } from '../../shared/problem.ts';
import type { Environment } from './run-program.ts';

const FILE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export interface Trusted {
  files: string[];
  problem?: Problem;
}

/** Has this process trust the system's authorities, and those in the files that the user's shell names. */
export async function trustCertificates(env: Environment): Promise<Trusted> {
  const certificates = [...tls.getCACertificates('bundled'), ...tls.getCACertificates('system')];
  const trusted: Trusted = { files: [] };
  for (const name of FILE_VARIABLES) {
    const file = env[name];
    if (!file) continue;
    try {
      const found = (await readFile(file, 'utf8')).match(CERTIFICATE);
      if (!found) throw new Error('It holds no certificate.');
      certificates.push(...found.map((text) => new X509Certificate(text).toString()));
      trusted.files.push(file);
    } catch (error) {
      trusted.problem = {
        message: `The certificates in ${file} cannot be read.`,
        hint: `Point \`${name}\` at a file of certificates in PEM form.`,
        detail: messageOf(error),
      };
    }
  }
  tls.setDefaultCACertificates(certificates);
  return trusted;
}
