// What the words of a command or of a tool's name say that it does.
import { oneOf } from '../shell/pattern-table.ts';

export type Verb = 'reads' | 'changes' | 'sends' | 'destroys';

const VERBS: [Verb, RegExp][] = [
  [
    'destroys',
    oneOf(
      'delete del remove rm rmi rmr rb destroy drop purge prune wipe erase flush flushall flushdb forget truncate expire',
      'terminate kill revoke reset teardown nuke obliterate uninstall unpublish unregister deregister decommission',
      'deprovision evict drain discard expunge zap shutdown poweroff reboot rollback yank unset undeploy retire trash',
    ),
  ],
  [
    'sends',
    oneOf(
      'deploy redeploy publish release push upload send post submit promote ship provision notify broadcast announce',
      'pub produce reply comment invite share tweet forward charge refund pay transfer trigger dispatch',
    ),
  ],
  [
    'changes',
    oneOf(
      'create recreate reload mirror new add insert put set update upsert alter edit modify change patch write save replace rename move mv copy cp',
      'apply merge close reopen approve reject dismiss assign unassign archive unarchive restore import sync migrate',
      'start stop restart cancel abort pause resume suspend scale resize rotate enable disable activate deactivate',
      'grant attach detach register upgrade downgrade rerun retry lock unlock ban block mark transition append schedule',
      'clear empty cleanup compact seal unseal failover cordon taint annotate rollout invoke execute fork subscribe',
    ),
  ],
  [
    'reads',
    oneOf(
      'get list ls show view describe read fetch search find query lookup browse inspect peek cat head tail grep scan',
      'status info stat stats count exists check checks validate verify lint diff compare log logs history events top',
      'explain plan preview template version help whoami ping watch wait download export retrieve snapshot snapshots',
      'screenshot navigate overview summary summarize analyze analyse docs documentation details metadata schema output',
      'think thinking sequentialthinking diagnostics definition references hover outline context ask research select',
    ),
  ],
];

/** `createPullRequest`, `create_pull_request` and `create-pull-request` hold the same three words. */
export const wordsIn = (name: string): string[] =>
  name
    .slice(0, 200)
    .replace(/[a-z\d](?=[A-Z])/g, '$& ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);

export const verbOf = (word: string): Verb | undefined => VERBS.find(([, words]) => words.test(word))?.[0];

/** Verbs that as often name what is acted on: `logs delete` and `release list`. */
const READING_NOUN = oneOf(
  'log logs history events status info stat stats check checks plan preview template version snapshot snapshots',
  'screenshot summary docs metadata schema output definition context query',
);
const CHANGING_NOUN = oneOf('release comment post schedule trigger transfer charge refund rollout');
const ENDS_A_READ = oneOf('get list ls view show describe status history download search');
const MOST_SUBCOMMANDS = 6;

/**
 * The first verb decides, since what follows is its object: `get_release` reads. A later one counts if it is joined
 * on, as in `get_or_create`, or if the first is a noun.
 */
export function verbIn(words: string[]): Verb | undefined {
  const verbs = words.filter(verbOf);
  const [first] = verbs;
  const last = words.at(-1) ?? '';
  const changing = (word: string): boolean => (verbOf(word) ?? 'reads') !== 'reads';
  const joined = words.find((word, at) => changing(word) && /^(and|or|then)$/.test(words[at - 1] ?? ''));
  if (joined) return verbOf(joined);
  if (!first) return words[0] === 'resolve' && /^(id|name|url)$/.test(last) ? 'reads' : undefined;
  if (CHANGING_NOUN.test(first) && ENDS_A_READ.test(last)) return 'reads';
  if (changing(first)) return verbOf(first);
  if (verbOf(last) === 'destroys' || /^(create|add|set|update)$/.test(last)) return verbOf(last);
  return verbOf(verbs.find((word) => !READING_NOUN.test(word) && !CHANGING_NOUN.test(word)) ?? first);
}

export const isSubcommand = (text: string): boolean => /^[a-z][\w:-]*$/i.test(text);

/** The same for a command's operands, of which the first few can be subcommands. */
export function verbAmong(operands: string[]): Verb | undefined {
  const names = operands.slice(0, MOST_SUBCOMMANDS).map((text) => (isSubcommand(text) ? wordsIn(text) : []));
  const at = names.findIndex(verbIn);
  if (at < 0) return undefined;
  const [first = [], ...rest] = names.slice(at);
  // Of a later operand, only the first word can be the verb. The others name an object.
  const later = rest.flatMap((words) => words.slice(0, 1));
  const leadsWithNoun = READING_NOUN.test(first.find(verbOf) ?? '');
  return verbIn([...first, ...(leadsWithNoun ? later : (rest[0]?.slice(0, 1) ?? []))]);
}

export const WRITING_METHOD = /^(POST|PUT|PATCH|DELETE|PURGE|MOVE|COPY|MKCOL|PROPPATCH)$/i;

/** Statements of SQL and of its relatives that change something. */
export const WRITING_STATEMENT =
  /\b(insert\s+into|(create|alter|drop)\s+\w|(grant|revoke|truncate)\s|delete\s+from|update\s+\S{1,200}\s+set|(merge|replace)\s+into|mutation\b)|\.(insert|update|delete|replace|drop|remove|create)\w{0,20}\(/i;
