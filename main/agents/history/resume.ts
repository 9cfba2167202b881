// The ways between a CLI's session id and Gatehouse's resume token.
import { quote } from 'shlex';
import { NO_USAGE, type Usage } from '../../../shared/session.ts';
import { ResumeState } from '../resume-state.ts';

/** The arguments that resume a session, by the CLI's usual command. */
const RESUME_ARGUMENTS = new Map([
  ['claude', '--resume '],
  ['codex', 'resume '],
  ['copilot', '--resume='],
  ['opencode', '--session '],
]);
/** Such an id needs no quotes in any shell, and cannot be taken for a flag. */
const PLAIN_ID = /^\w[\w-]*$/;

export const tokenOf = (sessionId: string, totals: Usage = NO_USAGE): string => JSON.stringify({ sessionId, totals });

/** The CLI's id for the conversation, if the token has one. */
export function sessionIdOf(token: string | undefined): string | undefined {
  try {
    return new ResumeState(token, () => {}).sessionId;
  } catch {
    return undefined;
  }
}

/** PowerShell also takes typographic quotes for quotes. */
const quoteForPowerShell = (word: string): string => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;

export interface ResumeTarget {
  /** The CLI's usual command, which is also the id of its built-in adapter. */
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
