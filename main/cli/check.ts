// `gatehouse check`: the gate's judgement from a terminal or a CI job. It runs none of what it judges.
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { GATE_MODES } from '../../shared/session.ts';
import { realPathOrSelf } from '../common/paths.ts';
import type { Environment } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';
import { actionOf, type Place } from './calls.ts';
import { type CheckAnswer, type Checker, openChecker } from './checker.ts';

const USAGE =
  'Usage: gatehouse check [--folder DIR] [--mode MODE] [--shell bash|powershell] [--json] COMMAND, or --stdin for COMMAND';
const EXIT_CODES = { allow: 0, deny: 1, ask: 2, guardian: 2, error: 3 };
const OPTIONS = {
  folder: { type: 'string', default: '.' },
  mode: { type: 'string' },
  shell: { type: 'string', default: 'bash' },
  json: { type: 'boolean' },
  stdin: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** A command's text must not steer the terminal that shows its judgement. */
const printable = (text: string): string => text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, '\uFFFD');

const writeLine = (stream: NodeJS.WriteStream, line: string): Promise<unknown> =>
  new Promise((resolve) => stream.write(`${line}\n`, resolve));
const print = (line: string): Promise<unknown> => writeLine(process.stdout, line);
const warn = (message: string): Promise<unknown> => writeLine(process.stderr, `gatehouse: ${printable(message)}`);

function choice<T extends string>(option: string, given: string, choices: readonly T[]): T {
  const chosen = choices.find((each) => each === given.trim().toLowerCase());
  if (!chosen) throw new ProblemError({ message: `--${option} is one of ${choices.join(', ')}, and not "${given}".` });
  return chosen;
}

function inWords({ outcome, risk, why, proposals, contained }: CheckAnswer): string {
  const verdict = `${outcome}${contained ? ', contained' : ''} (${risk} risk): ${why}`;
  return printable(proposals.length > 0 ? `${verdict}\nRules that would allow it: ${proposals.join(', ')}` : verdict);
}

async function answerLines(checker: Checker, place: Place): Promise<void> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === '') continue;
    const answer = await Promise.resolve()
      .then(() => checker.judge(actionOf(line.trim(), place)))
      .catch((error) => ({ error: `Line ${number}: ${messageOf(error)}` }));
    await print(JSON.stringify(answer));
  }
}

async function run(args: string[], env: Environment): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return print(USAGE).then(() => 0);
  const [command = ''] = positionals;
  if (values.stdin ? positionals.length > 0 : positionals.length !== 1 || command.trim() === '')
    throw new ProblemError({ message: 'Give one command, in quotes, or --stdin.', hint: USAGE });
  const mode = values.mode === undefined ? undefined : choice('mode', values.mode, GATE_MODES);
  const dialect = choice('shell', values.shell, ['bash', 'powershell']) === 'bash' ? undefined : 'powershell';
  const folder = realPathOrSelf(resolve(values.folder));
  const checker = await openChecker(folder, mode, env, (message) => void warn(message));
  if (values.stdin) {
    await answerLines(checker, { folder, home: homeOf(env), dialect, fileAt: (path) => checker.fileAt(path) });
    return 0;
  }
  const answer = await checker.judge({ kind: 'shell', command, cwd: folder, dialect });
  await print(values.json ? JSON.stringify(answer) : inWords(answer));
  return EXIT_CODES[answer.outcome];
}

/** `args` are those after `check`. Resolves with the exit code, once everything is written. */
export async function check(args: string[]): Promise<number> {
  // A reader such as `head` may go away early. An uncaught error would exit with the code for a denial.
  process.stdout.on('error', () => process.exit(EXIT_CODES.error));
  try {
    return await run(args, process.env as Environment);
  } catch (error) {
    await warn([messageOf(error), error instanceof ProblemError && error.problem.hint].filter(Boolean).join(' '));
    return EXIT_CODES.error;
  }
}
