// The way back from Gatehouse to an agent's own CLI.
import { quote } from 'shlex';
import { sessionIdOf } from '../resume-state.ts';

/** The arguments that resume a session, by the CLI's usual command. */
const RESUME_ARGUMENTS = new Map([
  ['claude', '--resume '],
  ['codex', 'resume '],
  ['copilot', '--resume='],
  ['opencode', '--session '],
]);
/** Such an id needs no quotes in any shell, and cannot be taken for a flag. */
const PLAIN_ID = /^\w[\w-]*$/;

/** PowerShell also takes typographic quotes for quotes. */
const quoteForPowerShell = (word: string): string => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;

export interface ResumeTarget {
  /** The CLI's usual command. */
  cli: string;
  token: string | undefined;
  folder: string;
  platform: NodeJS.Platform;
  /** The program's full path, where the usual command would not find it. */
  program?: string;
}

/** The line that continues a session in a terminal, if there is one: for PowerShell on Windows, else a POSIX shell. */
export function resumeCommand({ cli, token, folder, platform, program }: ResumeTarget): string | undefined {
  const flag = RESUME_ARGUMENTS.get(cli);
  const id = sessionIdOf(token);
  if (!flag || !id || !PLAIN_ID.test(id)) return undefined;
  if (platform !== 'win32') return `cd ${quote(folder)} && ${quote(program ?? cli)} ${flag}${id}`;
  const command = program ? `& ${quoteForPowerShell(program)}` : cli;
  return `Set-Location -LiteralPath ${quoteForPowerShell(folder)} -ErrorAction Stop; ${command} ${flag}${id}`;
}
