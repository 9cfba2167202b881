// What differs between systems and versions of Electron, each given as an argument.
import { globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chromiumSandboxAdvice } from '../../build/chromium-sandbox.mjs';
import { systemFinding } from '../../main/cli/doctor/minimums.ts';
import { Redactor } from '../../main/common/redactor.ts';
import { cipherOf } from '../../main/desktop/cipher.ts';
import { appUserModelId, notificationProblem } from '../../main/desktop/notification-setup.ts';
import { Tokens } from '../../main/settings/tokens.ts';
import { testMachine } from '../support/core.ts';
import { projectRoot } from '../support/machine.ts';
import { leftOutOn } from '../support/systems.ts';

test.each([
  ['darwin', 'arm64', '22.1.0', undefined],
  ['darwin', 'x64', '21.6.0', 'macOS 13'],
  ['win32', 'x64', '10.0.19045', undefined],
  ['win32', 'x64', '6.3.9600', 'Windows 10'],
  ['win32', 'ia32', '10.0.19045', 'x64 or arm64'],
  ['linux', 'arm64', '6.8.0-45-generic', undefined],
  ['freebsd', 'x64', '14.1', 'macOS, Windows or Linux'],
])('%s on %s, at %s, needs %s', (platform, arch, release, needs) => {
  const { state, hint } = systemFinding({ platform, arch, release });
  expect([state, hint]).toEqual(needs ? ['failed', expect.stringContaining(needs)] : ['ok', undefined]);
});

test('each system gets its own id and advice for notifications', () => {
  const ids = [
    ['win32', true],
    ['win32', false],
    ['darwin', false],
  ].map((how) => appUserModelId(...how, 'C:\\electron.exe'));
  expect(ids).toEqual(['app.gatehouse.desktop', 'C:\\electron.exe', undefined]);
  expect(notificationProblem('darwin', true)).toMatchObject({
    message: expect.stringContaining('Dock'),
    hint: expect.stringContaining('signed'),
  });
  expect(notificationProblem('win32', false).hint).toContain('Start menu');
  expect(notificationProblem('linux', true).hint).toContain('libnotify');
});

describe('the key store', () => {
  const synchronous = (prefix: string) => ({
    isEncryptionAvailable: () => true,
    getSelectedStorageBackend: () => (prefix === 'v10' ? 'basic_text' : 'gnome_libsecret'),
    encryptString: (text) => Buffer.from(prefix + btoa(text)),
    decryptString: (bytes) => atob(String(bytes).slice(3)),
  });
  const asynchronous = (prefix: string) => ({
    isAsyncEncryptionAvailable: async () => true,
    encryptStringAsync: async (text) => synchronous(prefix).encryptString(text),
    decryptStringAsync: async (bytes) => ({ result: synchronous(prefix).decryptString(bytes), shouldReEncrypt: false }),
  });

  test.each([
    ['darwin', 'v10'],
    ['win32', 'v10'],
    ['linux', 'v11'],
  ])("on %s opens the first release's token with either set of calls", async (platform, prefix) => {
    const file = join(testMachine().data, 'tokens.json');
    const encrypted = synchronous(prefix).encryptString('old-token').toString('base64');
    writeFileSync(file, JSON.stringify({ relay: { encrypted }, hub: { plain: 'old-key' } }));
    for (const storage of [synchronous(prefix), asynchronous(prefix)]) {
      const tokens = new Tokens(file, cipherOf(storage, platform), new Redactor());
      expect([await tokens.get('relay'), await tokens.get('hub')]).toEqual(['old-token', 'old-key']);
      await tokens.set('hub', 'old-key');
    }
  });

  test("Linux's fixed password counts as none", async () => {
    const available = [synchronous, asynchronous].map((storage) => cipherOf(storage('v10'), 'linux').available());
    expect(await Promise.all(available)).toEqual([false, false]);
  });
});

test("Chromium's sandbox gets a word only where it could not start", () => {
  const ubuntu = {
    platform: 'linux',
    setting: (name) => (name === 'user.max_user_namespaces' ? '9000' : '1'),
    isSetuidRoot: () => false,
    hasProfile: () => false,
  };
  const advice = (change) => chromiumSandboxAdvice('/my app/electron', { ...ubuntu, ...change });
  expect(advice({})).toMatch(/Ubuntu 24\.04.*userns=0.*chmod 4755 '.my app.chrome-sandbox'/s);
  expect(advice({ setting: () => '0' })).toContain('unprivileged_userns_clone=1');
  const fine = [
    { isSetuidRoot: () => true },
    { hasProfile: () => true },
    { setting: () => '' },
    { platform: 'darwin' },
  ];
  expect(fine.filter(advice)).toEqual([]);
});

test.each(['darwin', 'win32'])('the files that %s leaves out exist, and are under half of each stage', (platform) => {
  const leftOut = leftOutOn(platform);
  const filesIn = (stage) =>
    globSync(`test/${stage}/**/*.{test,spec}.ts`, { cwd: projectRoot }).map((file) => file.replaceAll('\\', '/'));
  const stages = ['unit', 'agents', 'e2e'].map(filesIn);
  expect(stages.flat()).toEqual(expect.arrayContaining(leftOut));
  for (const files of stages)
    expect(files.filter((file) => leftOut.includes(file)).length).toBeLessThan(files.length / 2);
});
