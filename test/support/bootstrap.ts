import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createMachine, projectRoot, writeFiles } from './machine.ts';

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(projectRoot, ...path), 'utf8'));
const wanted = readJson('package.json').devDependencies.electron.replace('^', '');
const { version } = readJson('node_modules', 'electron', 'package.json');

/** A program that prints which Electron it stands for. */
const standIn = (name: string) => `#!/bin/sh\necho ${name}\n`;

/**
 * The scripts of build/ on a new machine, as a package that npm has installed. Electron's real installer downloads from
 * a mirror on loopback. Electron itself and every package manager are stand-ins.
 */
export async function installBootstrap() {
  const machine = createMachine();
  onTestFinished(() => machine.remove());
  const app = join(machine.root, 'app');
  const cache = join(machine.home, '.cache', 'gatehouse');
  const modules = join(cache, `electron-package-${wanted}`, 'node_modules');
  const electronPackage = join(modules, 'electron');
  for (const name of ['build', 'package.json']) cpSync(join(projectRoot, name), join(app, name), { recursive: true });

  const release = machine.repo('electron-release');
  writeFileSync(join(release, 'electron'), standIn('official'), { mode: 0o755 });
  machine.git(release, 'add', '-A');
  machine.git(release, 'archive', '-o', 'release.zip', machine.git(release, 'write-tree').trim());
  const zip = readFileSync(join(release, 'release.zip'));

  cpSync(join(projectRoot, 'node_modules', 'electron'), electronPackage, {
    recursive: true,
    filter: (path) => !['dist', 'path.txt'].includes(basename(path)),
  });
  for (const scope of ['@electron', '@electron-internal'])
    symlinkSync(join(projectRoot, 'node_modules', scope), join(modules, scope));
  const zipName = `electron-v${version}-${process.platform}-${process.arch}.zip`;
  writeFiles(modules, {
    '.package-lock.json': {},
    'electron/checksums.json': { [zipName]: createHash('sha256').update(zip).digest('hex') },
  });

  const callsFile = join(machine.root, 'calls');
  /** Puts a program on PATH that notes how it was called, and then runs `source`. */
  const program = (name: string, source = '') =>
    machine.script(
      name,
      `const fs = require('fs');
       const args = process.argv.slice(2);
       fs.appendFileSync(${JSON.stringify(callsFile)}, ['${name}', ...args].join(' ') + '\\n');
       ${source}`,
    );
  for (const name of ['apt-get', 'sudo', 'ldd']) program(name);
  for (const name of ['npm', 'micromamba']) program(name, 'process.exit(1)');

  const mirror = { requests: 0, answer: ((_, response) => response.end(zip)) as RequestListener };
  const server = createServer((request, response) => {
    mirror.requests++;
    mirror.answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const mirrorUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  /** Added to the scripts' environment. */
  const variables: Record<string, string> = {};
  async function run(script: string, args: string[] = [], uid = 1000) {
    const setUser = `data:text/javascript,process.getuid = () => ${uid}`;
    const child = spawn(process.execPath, ['--import', setUser, join(app, 'build', script), ...args], {
      cwd: machine.home,
      env: {
        ...machine.env,
        PATH: `${machine.bin}:${machine.env.PATH}`,
        DISPLAY: 'unused',
        // The stand-in has no sandbox, whatever this machine's kernel allows.
        ELECTRON_DISABLE_SANDBOX: '1',
        ELECTRON_MIRROR: `${mirrorUrl}/`,
        ...variables,
      },
    });
    let stdout = '';
    let stderr = '';
    child.stdout.on('data', (text) => (stdout += text));
    child.stderr.on('data', (text) => (stderr += text));
    const [status] = await once(child, 'close');
    return { status, started: stdout.trim(), stderr };
  }

  return {
    app,
    cache,
    electronPackage,
    zip,
    mirror,
    mirrorUrl,
    variables,
    program,
    run,
    /** Runs the `gatehouse` command. `started` names the Electron that it started. */
    gatehouse: (uid?: number) => run('gatehouse.mjs', [], uid),
    callsOf(name: string) {
      const calls = existsSync(callsFile) ? readFileSync(callsFile, 'utf8').split('\n') : [];
      return calls.filter((call) => call.startsWith(`${name} `));
    },
    addFallback() {
      writeFiles(cache, { 'electron-41.1.0/version': '41.1.0' });
      writeFileSync(join(cache, 'electron-41.1.0', 'electron'), standIn('fallback'), { mode: 0o755 });
    },
  };
}
