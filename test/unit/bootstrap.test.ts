/** @module-tag slow */
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installBootstrap } from '../support/bootstrap.ts';
import { startCompanyNetwork } from '../support/company-network.ts';
import { writeFiles } from '../support/machine.ts';

const HOUR_MS = 3_600_000;
const unavailable = (_, response) => response.writeHead(503).end();

async function withFallback() {
  const bootstrap = await installBootstrap();
  bootstrap.addFallback();
  return bootstrap;
}

function dateLastFailure({ cache }, hoursAgo: number) {
  const time = new Date(Date.now() - hoursAgo * HOUR_MS);
  utimesSync(join(cache, 'electron-download-failed.txt'), time, time);
}

describe.runIf(process.platform === 'linux' && process.arch === 'x64')("Electron's download", () => {
  test('happens once', async () => {
    const { gatehouse, mirror } = await installBootstrap();
    expect(await gatehouse()).toMatchObject({ status: 0, started: 'official' });
    expect(await gatehouse()).toEqual({ status: 0, started: 'official', stderr: '' });
    expect(mirror.requests).toBe(1);
  });

  test('says why it failed, is left alone for a day, and then replaces the fallback', async () => {
    const bootstrap = await withFallback();
    const { gatehouse, mirror } = bootstrap;
    const working = mirror.answer;
    const explained = { started: 'fallback', stderr: expect.stringMatching(/could not download Electron: .*503/) };
    mirror.answer = unavailable;
    expect(await gatehouse()).toMatchObject(explained);

    mirror.answer = working;
    dateLastFailure(bootstrap, 23);
    expect(await gatehouse()).toMatchObject(explained);
    expect(mirror.requests).toBe(1);

    dateLastFailure(bootstrap, 25);
    expect(await gatehouse()).toMatchObject({ started: 'official', stderr: 'gatehouse: downloading Electron\n' });
  });

  test("goes through the system's proxy, and trusts the system's authorities", async () => {
    const { gatehouse, app, mirrorUrl, program, variables } = await withFallback();
    const company = await startCompanyNetwork(app, { 'mirror.corp.test': mirrorUrl });
    onTestFinished(() => company.close());
    const [host, port] = company.proxy.split(':');
    program('gsettings', `console.log(${JSON.stringify({ mode: "'manual'", host, port })}[args[2]])`);
    Object.assign(variables, { ELECTRON_MIRROR: 'https://mirror.corp.test/', SSL_CERT_FILE: company.authority });
    expect(await gatehouse()).toMatchObject({ status: 0, started: 'official' });
    expect(company.tunnels).toEqual(['mirror.corp.test:443']);
  });

  test('names the fault of the network', async () => {
    const { gatehouse, mirror, mirrorUrl } = await withFallback();
    mirror.answer = (request) => request.socket.resetAndDestroy();
    expect((await gatehouse()).stderr).toContain(`could not download Electron: ${mirrorUrl}: read ECONNRESET`);
  });

  test('is given up when it stalls halfway, and leaves nothing behind', async () => {
    const { gatehouse, mirror, zip, cache } = await withFallback();
    mirror.answer = (_, response) => response.write(zip.subarray(0, 100));
    expect(await gatehouse()).toMatchObject({
      started: 'fallback',
      stderr: expect.stringContaining('could not download Electron: nothing arrived for 5 s'),
    });
    expect(readdirSync(cache).filter((name) => name.startsWith('download-'))).toEqual([]);
  });

  test('is refused when it is cut short', async () => {
    const { gatehouse, mirror, zip } = await withFallback();
    mirror.answer = (_, response) => response.end(zip.subarray(0, 100));
    expect(await gatehouse()).toMatchObject({ started: 'fallback', stderr: expect.stringContaining('checksum') });
  });

  test.each([
    ['before it had unpacked everything', { 'dist/electron': 'half' }],
    ['while it wrote its last file', { 'dist/electron': 'half', 'path.txt': '' }],
  ])('is repeated if the installer was killed %s', async (_, leftovers) => {
    const { gatehouse, electronPackage } = await installBootstrap();
    writeFiles(electronPackage, leftovers);
    expect(await gatehouse()).toMatchObject({ status: 0, started: 'official' });
  });

  test("falls back when npm cannot install Electron's package", async () => {
    const { gatehouse, electronPackage } = await withFallback();
    rmSync(join(electronPackage, '..'), { recursive: true });
    expect(await gatehouse()).toMatchObject({
      started: 'fallback',
      stderr: expect.stringContaining('could not download Electron: npm could not install the electron package'),
    });
  });

  test('asks for the fallback by its checksum, and keeps no half of it', async () => {
    const { gatehouse, mirror, mirrorUrl, program, callsOf, cache } = await installBootstrap();
    mirror.answer = unavailable;
    program(
      'micromamba',
      `if (args[0] === 'search') {
         console.log('"${mirrorUrl}/pgadmin4-desktop-9.11-h123220d_1.conda"');
       } else {
         fs.mkdirSync(args[args.indexOf('-p') + 1] + '/usr/pgadmin4/bin', { recursive: true });
         process.exit(1);
       }`,
    );
    expect(await gatehouse()).toMatchObject({ status: 1, started: '', stderr: expect.stringContaining('503') });
    expect(callsOf('micromamba').at(-1)).toMatch(/\.conda#sha256:[0-9a-f]{64}$/);
    expect(readdirSync(cache).filter((name) => /^(staging-|electron-\d)/.test(name))).toEqual([]);
  });
});

describe.runIf(process.platform === 'linux')('missing system packages', () => {
  const LACKS_LIBRARY = "console.log('libnss3.so => not found')";

  test.each([
    ['root', 0, ': apt-get install libgtk-3-0 libnss3'],
    ['another user', 1000, ': sudo apt-get install libgtk-3-0 libnss3'],
  ])('the gatehouse command prints the line for %s, and does not run it', async (_, uid, line) => {
    const { gatehouse, program, callsOf } = await installBootstrap();
    program('ldd', LACKS_LIBRARY);
    expect(await gatehouse(uid)).toEqual({ status: 1, started: '', stderr: expect.stringContaining(line) });
    expect([...callsOf('apt-get'), ...callsOf('sudo')]).toEqual([]);
  });

  test.runIf(existsSync('/etc/debian_version'))('npm start installs them as root on Debian', async () => {
    const { app, run, program, callsOf } = await installBootstrap();
    writeFiles(app, {
      'package-lock.json': {},
      'node_modules/.package-lock.json': {},
      'node_modules/electron-vite/bin/electron-vite.js': '',
    });
    program('ldd', LACKS_LIBRARY);
    expect(await run('run.mjs', ['start'], 0)).toMatchObject({ status: 0, started: 'official' });
    expect(callsOf('apt-get')).toEqual(['apt-get update -qq', expect.stringMatching(/^apt-get install -y .* libnss3/)]);
  });
});
