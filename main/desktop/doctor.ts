// The doctor's list inside Electron.
import { app } from 'electron';
import { release } from 'node:os';
import type { Finding } from '../../shared/doctor.ts';
import { examine } from '../cli/doctor/examine.ts';
import { type Computer, gitFinding, systemFinding } from '../cli/doctor/minimums.ts';
import { hasKeyStore } from '../cli/doctor/storage.ts';
import type { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { keyStore } from './key-store.ts';

export const versions = (): string => `${app.getVersion()}, on Electron ${process.versions.electron}`;
const computer = (): Computer => ({ platform: process.platform, arch: process.arch, release: release() });

export function examineApp(core: Core, redactor: Redactor): Promise<Finding[]> {
  const { dataFolder, settings, environment, network, agents, sandboxes } = core;
  return examine({
    computer: computer(),
    versions: versions(),
    dataFolder,
    settings: settings.state,
    environment,
    network,
    agents,
    redactor,
    checkSandbox: () => (sandboxes.status.state === 'checking' ? sandboxes.check() : Promise.resolve(sandboxes.status)),
    // Chromium passes over the key ring of a desktop that it does not know. Opening the Keychain asks for a password.
    hasKeyStore: async () =>
      (await hasKeyStore(await environment.get(), process.platform)) &&
      (process.platform !== 'linux' || (await keyStore.available())),
  });
}

/** What is below the minimums, to be said at the start. */
export async function shortfalls({ environment }: Core): Promise<Finding[]> {
  const findings = [systemFinding(computer()), await gitFinding(await environment.get(), process.platform)];
  return findings.filter(({ state }) => state === 'failed');
}
