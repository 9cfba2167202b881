#!/usr/bin/env node
// The `gatehouse` command, from `npm install -g` or from `npm link` in a checkout.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startApp } from './electron.mjs';
import { isCheckout, manifest, projectRoot, run } from './shell.mjs';
import { ensureNode } from './toolchain.mjs';

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) {
  console.log(JSON.parse(readFileSync(join(projectRoot, 'shared', 'usage.json'), 'utf8')).join('\n'));
} else if (args.includes('--version')) {
  console.log(manifest.version);
} else {
  if (isCheckout) run(process.execPath, [join(projectRoot, 'build', 'run.mjs'), 'build']);
  startApp(ensureNode, args, process.cwd());
}
