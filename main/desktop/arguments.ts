import { statSync } from 'node:fs';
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

/** The arguments after `command`, if that is the command. A folder of that name still opens when it is the only argument. */
export function argumentsOf(
  command: 'check' | 'doctor',
  argv: string[],
  cwd: string,
  packaged: boolean,
): string[] | undefined {
  const plain = [...argv.keys()].filter((index) => index > 0 && !argv[index]?.startsWith('-'));
  const at = plain[packaged ? 0 : 1];
  if (at === undefined || argv[at] !== command || argv[at - 1] === '--log-file') return undefined;
  const rest = argv.slice(at + 1).filter((arg) => arg !== '--no-sandbox');
  const isFolder = statSync(resolve(cwd, command), { throwIfNoEntry: false })?.isDirectory();
  return isFolder && (rest.length === 0 || rest[0]?.startsWith('--log-file')) ? undefined : rest;
}

export const checkArguments = (argv: string[], cwd: string, packaged: boolean): string[] | undefined =>
  argumentsOf('check', argv, cwd, packaged);
