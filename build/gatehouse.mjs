#!/usr/bin/env node
// The `gatehouse` command of a checkout, put on PATH by `npm link`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, run } from './shell.mjs';

const HELP = `Usage: gatehouse [folder] [--log-file PATH]

  folder           add this folder if it is new, and select it
  --log-file PATH  write the debug log to PATH
  --version        print the version

GATEHOUSE_HOME moves the data folder.`;

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) {
  console.log(HELP);
} else if (args.includes('--version')) {
  console.log(JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8')).version);
} else {
  const env = { ...process.env, INIT_CWD: process.cwd() };
  run(process.execPath, [join(projectRoot, 'build', 'run.mjs'), 'start', ...args], { env });
}
