import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface CommandLine {
  folders: string[];
  logFile?: string;
}

/** `argv` is the process's own. Unpackaged, its first plain argument is the app. Chromium's switches are left alone. */
export function parseCommandLine(argv: string[], cwd: string, packaged: boolean): CommandLine {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    strict: false,
    options: { 'log-file': { type: 'string' }, require: { type: 'string', short: 'r' } },
  });
  const logFile = values['log-file'];
  return {
    folders: positionals.slice(packaged ? 0 : 1).map((folder) => resolve(cwd, folder)),
    logFile: typeof logFile === 'string' ? resolve(cwd, logFile) : undefined,
  };
}
