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
      'reply comment invite share tweet forward charge refund pay transfer trigger dispatch',
    ),
  ],
  [
    'changes',
    oneOf(
      'create new add insert put set update upsert edit modify change patch write save replace rename move mv copy cp',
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

/**
 * The first verb decides, since what follows is its object: `get_release` reads. A later one counts if it is joined
 * on, as in `get_or_create`.
 */
export function verbIn(words: string[]): Verb | undefined {
  const verbs = words.map(verbOf);
  const joined = verbs.find(
    (verb, index) => verb && verb !== 'reads' && /^(and|or|then)$/.test(words[index - 1] ?? ''),
  );
  const last = verbs.at(-1);
  const first = verbs.find(Boolean);
  if (joined) return joined;
  // Where the object leads, the verb ends the name: `snapshot delete` and `release list`.
  if (first === 'reads' && (last === 'destroys' || /^(create|add|set|update)$/.test(words.at(-1) ?? ''))) return last;
  const leadsWithObject = /^(release|comment|post|schedule|trigger|transfer|charge|refund)$/.test(
    words[verbs.findIndex(Boolean)] ?? '',
  );
  return leadsWithObject && /^(get|list|ls|view|show|describe|status|download|search)$/.test(words.at(-1) ?? '')
    ? 'reads'
    : first;
}

export const WRITING_METHOD = /^(POST|PUT|PATCH|DELETE|PURGE|MOVE|COPY|MKCOL|PROPPATCH)$/i;

/** Statements of SQL and of its relatives that change something. */
export const WRITING_STATEMENT =
  /\b(insert\s+into|(create|alter|drop)\s+\w|(grant|revoke|truncate)\s|delete\s+from|update\s+\S{1,200}\s+set|(merge|replace)\s+into|mutation\b)|\.(insert|update|delete|replace|drop|remove|create)\w{0,20}\(/i;
