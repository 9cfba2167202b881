// The forms of gh, docker and ssh that run nothing from the repository. Whatever is not listed here might.
import { canonicalHost, isLoopback } from '../../../../shared/rules.ts';
import { Options, programOf } from '../shell/options.ts';
import { oneOf } from '../shell/pattern-table.ts';
import type { Word } from '../shell/words.ts';

/** Their own commands. Any other word is an alias or an extension. */
const FORGE_COMMANDS = oneOf(
  'pr mr issue run ci workflow api search repo release label project gist',
  'status cache secret variable org ruleset browse',
);
/** These put files of someone else's choosing on the disk, or hand options to git. */
const FORGE_UNPACKS = oneOf('download clone artifact');

const DOCKER_COMMANDS = oneOf(
  'ps images logs inspect info version stats top port history search pull push tag stop kill rm rmi',
);
const DOCKER_GROUPS = oneOf('container image network volume system context compose');
const DOCKER_GROUP_COMMANDS = oneOf('ls list ps logs inspect images top port df');
const DOCKER_RUN_VALUED = '-e -p -w --env --publish --workdir --name --platform';

const SSH_OPTION =
  /^(BatchMode|ConnectTimeout|ConnectionAttempts|ServerAlive\w+|StrictHostKeyChecking|IdentitiesOnly|LogLevel|Port|User)[= ]/i;
const RSYNC_FLAGS =
  '-a -r -l -p -t -v -z -h -P -n -q -c -u -e --archive --recursive --verbose --compress --progress --dry-run --delete --exclude --include';

const isThisComputer = (destination: string): boolean =>
  isLoopback(
    canonicalHost(destination.replace(/^(\w+:\/\/)?(.*@)?/, '').replace(/(?<=^[^:]+|\]):.*$/, '')) ?? 'localhost',
  );

const hasPlainSshOptions = (options: Options, flags: string): boolean =>
  options.only(flags) && options.values('-o').every(({ text }) => SSH_OPTION.test(text));

function isPlainForge(args: Word[]): boolean {
  const [group, verb] = args;
  if (!group || group.unknown || (verb?.unknown && group.text !== 'api')) return false;
  if (group.text === '--version') return true;
  if (group.text === 'auth') return verb?.text === 'status';
  return FORGE_COMMANDS.test(group.text) && !args.some(({ text }) => text === '--' || FORGE_UNPACKS.test(text));
}

function isPlainDocker(args: Word[], fed: boolean): boolean {
  const [first = '', second = ''] = args.map(({ text }) => text);
  if (first === 'run')
    return (
      !fed && new Options(args.slice(1), DOCKER_RUN_VALUED, true).only(`${DOCKER_RUN_VALUED} -d -i -t --rm --detach`)
    );
  return DOCKER_GROUPS.test(first) ? DOCKER_GROUP_COMMANDS.test(second) : DOCKER_COMMANDS.test(first);
}

function isPlainSsh(args: Word[]): boolean {
  const before = new Options(args, '-p -l -i -o', true);
  // ssh also takes options after the host.
  const after = new Options(before.operands.slice(1), '-p -l -i -o', true);
  const plain = [before, after].every((options) => hasPlainSshOptions(options, '-p -l -i -o -T -t -q -v -n -4 -6 --'));
  return plain && !isThisComputer(before.texts[0] ?? '');
}

/** A folder that comes from elsewhere could hold hooks or settings, so only single files may be fetched. */
function isPlainCopy({ texts }: Options, recursive: boolean): boolean {
  const remote = texts.filter((text) => /^[^/]+:/.test(text));
  return !remote.some(isThisComputer) && (!recursive || remote.includes(texts.at(-1) ?? ''));
}

/** `fed`: the line gives it input, which could be a script from the repository. */
export function isPlainCommand(words: Word[], fed: boolean): boolean {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'gh' || program === 'glab') return isPlainForge(args);
  // A word that only running it tells could be any option.
  if (args.some(({ unknown, glob }) => unknown ?? /^[*?[-]/.test(glob ?? ''))) return false;
  if (program === 'docker' || program === 'podman') return isPlainDocker(args, fed);
  if (program === 'ssh') return !fed && isPlainSsh(args);
  if (program === 'scp') {
    const options = new Options(args, '-P -i -o');
    return hasPlainSshOptions(options, '-P -i -o -r -p -q -v -C') && isPlainCopy(options, options.has('-r'));
  }
  if (program !== 'rsync') return false;
  const options = new Options(args, '-e --exclude --include');
  return (
    options.only(RSYNC_FLAGS) && options.values('-e').every(({ text }) => text === 'ssh') && isPlainCopy(options, true)
  );
}
