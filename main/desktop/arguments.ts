import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface CommandLine {
  folders: string[];
  logFile?: string;
  /** What to print instead of starting. */
  wants?: 'help' | 'version';
}

/** `argv` is the process's own. Unpackaged, its first plain argument is the app. Chromium's switches are left alone. */
export function parseCommandLine(argv: string[], cwd: string, packaged: boolean): CommandLine {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    strict: false,
    options: {
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean' },
      'log-file': { type: 'string' },
      require: { type: 'string', short: 'r' },
    },
  });
  const logFile = values['log-file'];
  return {
    wants: values.help ? 'help' : values.version ? 'version' : undefined,
    folders: positionals.slice(packaged ? 0 : 1).map((folder) => resolve(cwd, folder)),
    logFile: typeof logFile === 'string' ? resolve(cwd, logFile) : undefined,
  };
}
