import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { type Machine, writeFiles } from './machine.ts';

/** The files of a project without dependencies, which the real npm installs and serves. */
export function nodeProject(machine: Machine, postinstall: string) {
  symlinkSync(which.sync('npm'), join(machine.bin, 'npm'));
  writeFiles(machine.home, { '.npmrc': 'offline=true\naudit=false\nfund=false\nupdate-notifier=false\n' });
  return {
    'package.json': { name: 'shop', scripts: { postinstall, dev: 'node serve.js' } },
    'package-lock.json': { name: 'shop', lockfileVersion: 3, packages: { '': { name: 'shop' } } },
    'serve.js': `const { PORT } = process.env;
require('node:http')
  .createServer((_, reply) => reply.end('The shop'))
  .listen(PORT, '127.0.0.1', () => console.log('Listening on ' + PORT));
`,
  };
}
