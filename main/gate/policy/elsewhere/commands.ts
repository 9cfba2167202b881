// Whether a command changes something on another machine: by its verb, its method and its destination.
import { gitOptions } from '../shell/git-options.ts';
import { codeOf, isDryRun } from '../shell/hazards.ts';
import type { Invocation } from '../shell/line.ts';
import { Options, programOf, splitGit } from '../shell/options.ts';
import { oneOf } from '../shell/pattern-table.ts';
import { INTERPRETER, isLocalTool, SHELL, TASK_RUNNER } from '../shell/programs.ts';
import { valuedFlagsOf } from '../shell/valued-flags.ts';
import type { Word } from '../shell/words.ts';
import { changesByVerb } from './by-words.ts';
import { addressesIn, isThisComputer, staysHere } from './destinations.ts';
import { sendsChange } from './requests.ts';
import { runnerSends, taskSends } from './tasks.ts';
import { verbAmong } from './verbs.ts';

/** Whatever they are given goes to the other end. */
const CARRIES_ANYTHING = oneOf(
  'sftp ftp lftp tftp telnet nc ncat netcat socat mosh pssh pdsh smbclient grpcurl websocat ssh-copy-id',
  'mail mailx sendmail msmtp mutt swaks mosquitto_pub',
);
/** They only start or stop other commands on this computer. */
const RUNS_HERE = oneOf('npx bunx uvx rtk dotenv cross-env xvfb-run watch sudo tmux screen pm2');
const GIT_SENDS = /^(push|send-email|send-pack|http-push|imap-send|(lfs|subtree) push|svn dcommit|p4 submit)( |$)/;
const SENDING_CODE =
  /\.(post|put|patch|delete|sendmail|send_message|(delete|put|terminate|create)_\w{1,40})\(|method["']?\s*[:=]\s*["'](POST|PUT|PATCH|DELETE)/i;
const USES_NETWORK = /\b(requests|httpx|urllib|boto3|smtplib|axios|fetch|Net::HTTP)\b/;

const isRemotePath = (text: string): boolean => /^[^/]+:/.test(text) && !isThisComputer(text);

function containerSends({ assignments }: Invocation, args: Word[]): boolean {
  const options = new Options(args, `${valuedFlagsOf('docker')} -H`, true);
  const [group = '', ...rest] = options.texts;
  const engines = [
    ...options.values('-H -c --host --context').map(({ text }) => text),
    ...assignments.flatMap(({ text }) => /^DOCKER_(?:HOST|CONTEXT)=(.*)/.exec(text)?.[1] ?? []),
  ];
  const remote = engines.some((engine) => !/^(unix:|default$)/.test(engine) && !isThisComputer(engine));
  const reads =
    /^(ps|images)$/.test(group) || /^(ps|services)$/.test(rest[0] ?? '') || verbAmong(options.texts) === 'reads';
  return (remote || /^(service|stack|swarm|node|secret|config)$/.test(group)) && !reads;
}

function codeSends(invocation: Invocation, words: Word[]): boolean {
  const code = codeOf(invocation, words);
  return USES_NETWORK.test(code) && SENDING_CODE.test(code) && !staysHere(addressesIn(code));
}

function gitSends(words: Word[]): boolean {
  const { subcommand, args } = splitGit(words);
  const options = gitOptions(subcommand, args);
  if (
    subcommand === 'push' &&
    (options.isOn('-n', '--dry-run') || /^(\.{0,2}\/|\.$|file:)/.test(options.texts[0] ?? ''))
  )
    return false;
  return GIT_SENDS.test(`${subcommand} ${options.texts[0] ?? ''}`);
}

/** The script that an interpreter or a shell is given, as a command of its own. */
function scriptOf(words: Word[]): Word[] {
  const options = new Options(words.slice(1), valuedFlagsOf(programOf(words)), true);
  const [script, ...rest] = options.operands;
  const inline = options.flags.some(({ name }) => /^(-[cemp]|--eval|--test|--check|-n)$/.test(name));
  return script && !inline ? [{ ...script, text: `./${programOf([script])}` }, ...rest] : [];
}

/** What a wrapper runs is judged by itself. `innerOnlyReads`: all of that is on the built-in list. */
export function changesElsewhere(invocation: Invocation, innerOnlyReads: boolean, wraps: boolean): boolean {
  const { words } = invocation;
  const program = programOf(words).replace(/(?<=.)@.*/, '');
  const args = words.slice(1);
  const operands = (): string[] => new Options(args, valuedFlagsOf(program)).texts;
  if (program === 'git') return gitSends(words);
  if (/^(go run|java -jar)$/.test(`${program} ${args[0]?.text}`)) return changesByVerb(invocation, scriptOf(args));
  if (words.length === 0 || isLocalTool(program) || isDryRun(words)) return false;
  if (program === 'ssh')
    return !innerOnlyReads && !/^-[VGQ]$|^-T git@\S+$/.test(args.map(({ text }) => text).join(' '));
  if (program === 'scp' || program === 'rsync')
    return isRemotePath(operands().at(-1) ?? '') || args.some(({ text }) => text.startsWith('--remove-s'));
  if (CARRIES_ANYTHING.test(program)) return !new Options(args).has('-z') && !operands().some(isThisComputer);
  if (/^(docker|podman)(-compose)?$/.test(program)) return containerSends(invocation, args);
  if (SHELL.test(program) || INTERPRETER.test(program)) {
    const script = TASK_RUNNER.test(program) ? [] : scriptOf(words);
    if (codeSends(invocation, words) || (script.length > 0 && changesByVerb(invocation, script))) return true;
    if (program === 'node' && args[0]?.text === '--run') return taskSends(args[1]?.text ?? '');
    if (!TASK_RUNNER.test(program)) return false;
  }
  if (TASK_RUNNER.test(program)) return runnerSends(program, args);
  if (program === 'kubectl' && wraps) return !innerOnlyReads;
  if (RUNS_HERE.test(program)) return false;
  return sendsChange(words, invocation.piped || invocation.input !== undefined) ?? changesByVerb(invocation, words);
}
