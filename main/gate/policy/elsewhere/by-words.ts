// Whether a program that nothing more is known of changes something elsewhere. Its words are all that there is to go by.
import { codeOf } from '../shell/hazards.ts';
import type { Invocation } from '../shell/line.ts';
import { Options, programOf } from '../shell/options.ts';
import { oneOf } from '../shell/pattern-table.ts';
import { DATABASE_CLIENT, SERVICE_CLIENT } from '../shell/programs.ts';
import { valuedFlagsOf } from '../shell/valued-flags.ts';
import type { Word } from '../shell/words.ts';
import { addressesIn, isThisComputer, looksLikeHost, staysHere } from './destinations.ts';
import { type Verb, verbAmong, verbIn, verbOf, wordsIn, WRITING_STATEMENT } from './verbs.ts';

const DESTINATION_FLAGS =
  '--host --hostname --server --endpoint --endpoint-url --endpoints --url --uri --address --addr --remote --bootstrap-server --broker';
/** They choose an account or a cluster, which only a client of a service has. */
const ACCOUNT_FLAGS = '--context --namespace --cluster --region --subscription --account --org --tenant --api-key';
const SERVICE_ADDRESS = /^(?!(https?|file|git\+\w+):)[a-z][a-z\d+]{1,20}:\/\//;
const SHARED_TARGET = /(^| )--(target|stage)[= ](prod|production|staging)$/;
const CLIENT_NAME = /(ctl|adm|admin)$/;
/** With a client of a service, these work on this computer, or only choose what later commands talk to. */
const CLIENT_SIDE = oneOf(
  'fmt init checkout clone pull completion dev build synth package dependency kustomize providers graph',
);
const RUN_IS_A_NOUN = oneOf('gh gcloud');
const SENDS_STATEMENT = /^\s*(insert into|delete from|drop|truncate|alter|update \S+ set)\s/i;

/** A flag such as `--delete` or `-rm` is the verb of a program that has no subcommands. */
const destroysByFlag = (args: Word[]): boolean =>
  args.some(({ text }) => text !== '--rm' && verbOf(/^--?([a-z]{2,20})(?![a-z])/.exec(text)?.[1] ?? '') === 'destroys');

/** A name such as `deploy.sh`, `ldapdelete` or `kafka-delete-records`. */
function namedForIt(name: string): boolean {
  const words = wordsIn(name.replace(/\.\w+$/, ''));
  const verb = verbIn(words);
  return (
    !words.includes('test') &&
    (verb === 'sends' || verb === 'destroys' || /(delete|destroy|modify|update|cancel)$/.test(name))
  );
}

/** A host after `-h`, an address that is no web page, or the name of an environment that others share. */
const namesServer = (args: Word[]): boolean =>
  args.some(({ text }, at) => {
    const pair = `${args[at - 1]?.text} ${text}`;
    return (/^-[hH] /.test(pair) && looksLikeHost(text)) || SERVICE_ADDRESS.test(text) || SHARED_TARGET.test(pair);
  });

function destinationsOf({ assignments }: Invocation, options: Options, args: Word[]): string[] {
  return [
    ...options.values(`${DESTINATION_FLAGS} -h -H`).map(({ text }) => text),
    ...[...args, ...assignments].flatMap(({ text }) => addressesIn(text.slice(0, 1000))),
    ...assignments.flatMap(({ text }) => /^\w*HOST=(.+)/.exec(text)?.[1] ?? []),
  ];
}

function databaseChanges(invocation: Invocation, words: Word[], options: Options, destinations: string[]): boolean {
  // With no host, a client talks to this computer. A variable can name any.
  const hosts = [...destinations, ...options.texts.slice(0, 1).filter(looksLikeHost)];
  const remote = words.some(({ unknown }) => unknown) || hosts.some((each) => !isThisComputer(each));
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

export function changesByVerb(invocation: Invocation, words: Word[]): boolean {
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
  if (verb === 'destroys' || destroysByFlag(args) || namedForIt(program)) return true;
  if (staysHere(destinations)) return false;
  if (isDatabase && verb !== 'sends') return databaseChanges(invocation, words, options, destinations);
  const isClient =
    SERVICE_CLIENT.test(program) ||
    CLIENT_NAME.test(program) ||
    namesServer(args) ||
    options.values(`${DESTINATION_FLAGS} ${ACCOUNT_FLAGS}`).length > 0;
  if (args.some(({ text }) => SENDS_STATEMENT.test(text))) return true;
  if (isClient) return clientChanges(program, options, verb);
  // A program of the repository's own is most often the thing under test.
  const isOwn = words[0]?.text.includes('/') === true && !/\/s?bin\//.test(words[0].text);
  // With no object before it, `add` or `new` most often writes files into the project.
  const scaffolds = /^(add|new)$/.test(options.texts[0] ?? '');
  if (verb === 'changes' && (destinations.length > 0 || (!isOwn && !scaffolds))) return true;
  return verb === 'sends';
}
