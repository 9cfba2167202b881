// Whether a command changes something on another machine: by its verb, its method and its destination.
import { gitOptions } from '../shell/git-options.ts';
import { codeOf, isDryRun } from '../shell/hazards.ts';
import type { Invocation } from '../shell/line.ts';
import { Options, programOf, splitGit } from '../shell/options.ts';
import { oneOf } from '../shell/pattern-table.ts';
import { DATABASE_CLIENT, INTERPRETER, isLocalTool, SERVICE_CLIENT, SHELL, TASK_RUNNER } from '../shell/programs.ts';
import { valuedFlagsOf } from '../shell/valued-flags.ts';
import type { Word } from '../shell/words.ts';
import { addressesIn, isThisComputer, staysHere } from './destinations.ts';
import { sendsChange } from './requests.ts';
import { runnerSends, taskSends } from './tasks.ts';
import { type Verb, verbAmong, verbIn, verbOf, wordsIn, WRITING_STATEMENT } from './verbs.ts';

const DESTINATION_FLAGS =
  '--host --hostname --server --endpoint --endpoint-url --endpoints --url --uri --address --addr --remote --bootstrap-server --broker';
/** They choose an account or a cluster, which only a client of a service has. */
const ACCOUNT_FLAGS = '--context --namespace --cluster --region --subscription --account --org --tenant --api-key';
const CLIENT_NAME = /(ctl|adm|admin)$/;
/** Whatever they are given goes to the other end. */
const CARRIES_ANYTHING = oneOf(
  'sftp ftp lftp tftp telnet nc ncat netcat socat mosh pssh pdsh smbclient grpcurl websocat',
  'mail mailx sendmail msmtp mutt swaks mosquitto_pub',
);
/** With a client of a service, these work on this computer, or only choose what later commands talk to. */
const CLIENT_SIDE = oneOf(
  'fmt init checkout clone pull completion dev build synth package dependency kustomize providers graph',
);
const RUN_IS_A_NOUN = oneOf('gh gcloud');
/** Their arguments are another command's. */
const RUNS_HERE = oneOf('npx bunx uvx rtk dotenv cross-env xvfb-run watch sudo');
const GIT_SENDS = /^(push|send-email|send-pack|http-push|imap-send|(lfs|subtree) push|svn dcommit|p4 submit)( |$)/;
const SENDING_CODE =
  /\.(post|put|patch|delete|sendmail|send_message|(delete|put|terminate|create)_\w{1,40})\(|method["']?\s*[:=]\s*["'](POST|PUT|PATCH|DELETE)/i;
const USES_NETWORK = /\b(requests|httpx|urllib|boto3|smtplib|axios|fetch|Net::HTTP)\b/;
const SENDS_STATEMENT = /^\s*(insert into|delete from|drop|truncate|alter|update \S+ set)\s/i;

const isRemotePath = (text: string): boolean => /^[^/]+:/.test(text) && !isThisComputer(text);

/** A flag such as `--delete` is the verb of a program that has no subcommands. */
const destroysByFlag = ({ flags }: Options): boolean =>
  flags.some(({ name }) => name !== '--rm' && name.startsWith('--') && verbOf(wordsIn(name)[0] ?? '') === 'destroys');

/** A name such as `deploy.sh`, `ldapdelete` or `kafka-delete-records`. */
function namedForIt(name: string): boolean {
  const words = wordsIn(name.replace(/\.\w+$/, ''));
  const verb = verbIn(words);
  return !words.includes('test') && (verb === 'sends' || verb === 'destroys' || /(delete|destroy|modify)$/.test(name));
}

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

function destinationsOf({ assignments }: Invocation, options: Options, args: Word[]): string[] {
  return [
    ...options.values(`${DESTINATION_FLAGS} -h -H`).map(({ text }) => text),
    ...[...args, ...assignments].flatMap(({ text }) => addressesIn(text.slice(0, 1000))),
    ...assignments.flatMap(({ text }) => /^\w*HOST=(.+)/.exec(text)?.[1] ?? []),
  ];
}

function databaseChanges(invocation: Invocation, words: Word[], options: Options, destinations: string[]): boolean {
  // With no host, a client talks to this computer. A variable can name any.
  const remote = words.some(({ unknown }) => unknown) || destinations.some((each) => !isThisComputer(each));
  const code = codeOf(invocation, words);
  const unseen =
    options.has('-f --file') ||
    !/\b(select|show|explain|describe|get|find|count|info|ping|keys|scan)\b|\\[dl]/i.test(code);
  return remote && (unseen || verbAmong(options.texts) === 'changes' || WRITING_STATEMENT.test(code));
}

/** A client exists to act on its service, so whatever is not known to read or to stay here is a change. */
function clientChanges(program: string, options: Options, verb: Verb | undefined): boolean {
  const { texts, flags } = options;
  const [first] = texts;
  if (first === undefined) {
    const byFlags = verbAmong(flags.map(({ name }) => name.replace(/^-+/, '')));
    return byFlags !== 'reads' && !(flags.length === 1 && options.only('-h -v -V'));
  }
  // What follows is the name of something to run, whatever it reads like.
  if (first === 'exec' || (first === 'run' && !RUN_IS_A_NOUN.test(program))) return true;
  const local = verb === undefined && texts.slice(0, 2).some((text) => CLIENT_SIDE.test(text));
  const downloads = /^(cp|copy|sync)$/.test(texts.at(-3) ?? '') && !/^[^/]+:/.test(texts.at(-1) ?? '');
  return verb !== 'reads' && !local && !downloads;
}

/** For any other program, its words are all that there is to go by. */
function changesByVerb(invocation: Invocation, words: Word[]): boolean {
  const program = programOf(words);
  const args = words.slice(1);
  const isDatabase = DATABASE_CLIENT.test(program) && !SERVICE_CLIENT.test(program);
  const hostFlags = isDatabase ? '-h -H' : '';
  const options = new Options(
    args,
    `${valuedFlagsOf(program)} ${DESTINATION_FLAGS} ${ACCOUNT_FLAGS} ${hostFlags} --profile --body --title --message`,
  );
  const destinations = destinationsOf(invocation, options, args);
  const verb = verbAmong(options.texts);
  if (verb === 'destroys' || destroysByFlag(options) || namedForIt(program)) return true;
  if (staysHere(destinations)) return false;
  if (isDatabase && verb !== 'sends') return databaseChanges(invocation, words, options, destinations);
  const isClient =
    SERVICE_CLIENT.test(program) ||
    CLIENT_NAME.test(program) ||
    options.values(`${DESTINATION_FLAGS} ${ACCOUNT_FLAGS}`).length > 0;
  if (isClient) return clientChanges(program, options, verb);
  // A program of the repository's own is most often the thing under test.
  const isOwn = words[0]?.text.includes('/') === true && !/\/s?bin\//.test(words[0].text);
  // With no object before it, `add` or `new` most often writes files into the project.
  const scaffolds = /^(add|new)$/.test(options.texts[0] ?? '');
  if (verb === 'changes' && (destinations.length > 0 || (!isOwn && !scaffolds))) return true;
  return verb === 'sends' || args.some(({ text }) => SENDS_STATEMENT.test(text));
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
  if (program === 'go' && args[0]?.text === 'run') return changesByVerb(invocation, scriptOf(args));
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
  if (wraps && RUNS_HERE.test(program)) return false;
  return sendsChange(words, invocation.piped || invocation.input !== undefined) ?? changesByVerb(invocation, words);
}
