#!/usr/bin/env node
// The `gatehouse` command, from `npm install -g` or from `npm link` in a checkout.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runIfCommand } from './command-line.mjs';
import { isCheckout, manifest, projectRoot, run } from './shell.mjs';
import { prepareDesktop, startApp } from './start-app.mjs';
import { askForPackages } from './system-packages.mjs';
import { ensureNode } from './toolchain.mjs';

const args = process.argv.slice(2);
runIfCommand(args, process.cwd());
if (args.includes('--help') || args.includes('-h')) {
  console.log(JSON.parse(readFileSync(join(projectRoot, 'shared', 'usage.json'), 'utf8')).join('\n'));
} else if (args.includes('--version')) {
  console.log(manifest.version);
} else {
  if (isCheckout) run(process.execPath, [join(projectRoot, 'build', 'run.mjs'), 'build']);
  // Opening an app must not change the system, even for root.
  const electron = await prepareDesktop(ensureNode, askForPackages);
  startApp(electron, args, process.cwd());
}
