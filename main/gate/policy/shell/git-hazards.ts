import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { gitOptions } from './git-options.ts';
import { INERT_GIT_SETTINGS } from './git-reads.ts';
import { type Options, splitGit } from './options.ts';
import { matchesAny, type PatternRow } from './pattern-table.ts';
import type { Word } from './words.ts';

const REWRITES = 'Rewrites history.';
const DISCARDS = 'Discards uncommitted work.';

/** Settings that make git run a program, or send its traffic elsewhere. Each is matched as `key` or `key=value`. */
export const RISKY_GIT_SETTINGS: PatternRow[] = [
  ['alias.st=!./script', /^alias\./i],
  ['include.path=other.config', /^include/i],
  ['core.hooksPath=hooks', /^core\.(hooksPath|fsmonitor|sshCommand|askPass)/i],
  ['core.pager=./script', /^core\.(pager|editor)(?!=(cat|true|:)?$)/i],
  ['credential.helper=store', /^credential/i],
  ['filter.lfs.clean=./script', /^(filter\.|diff\.external)/i],
  ['merge.ours.driver=./script', /\.(command|cmd|textconv|driver|program)(=|$)/i],
  ['remote.origin.mirror=true', /^remote\..*\.(push|mirror)/i],
  ['protocol.ext.allow=always', /^(url|protocol)\./i],
];

/** Given for one command, these leave git with less to run. */
const SWITCHES_OFF =
  /^((credential\.([^=]*\.)?helper|diff\.external|core\.askPass|filter\.[^=]+)=|core\.hooksPath=(\/dev\/null)?|credential\.interactive=\w+|filter\.[^=]+\.required=false|protocol\.(version=\d|(\w+\.)?allow=never))$/i;

const runsProgram = (setting: string): boolean =>
  matchesAny(RISKY_GIT_SETTINGS, setting) && !matchesAny(INERT_GIT_SETTINGS, setting);

function pushHazard(options: Options): string | undefined {
  if (options.isOn('-n', '--dry-run')) return undefined;
  if (options.has('-f --force --force-with-lease --mirror') || options.texts.some((ref) => ref.startsWith('+')))
    return 'Overwrites history on the remote.';
  if (options.has('-d --delete --prune') || options.texts.some((ref) => ref.startsWith(':')))
    return 'Deletes from the remote.';
  return options.has('--tags --follow-tags') ||
    options.texts.slice(1).some((ref) => /^(v?\d+\.\d+|refs\/tags\/)/.test(ref))
    ? 'Publishes a tag, which often starts a release.'
    : undefined;
}

function configHazard(options: Options): string | undefined {
  const [key = '', value] = options.texts.filter((text) => text !== 'set');
  if (
    key === 'get' ||
    key === 'list' ||
    options.has('--get --get-all --get-regexp --list -l') ||
    (value === undefined && !options.has('--unset --edit -e'))
  )
    return undefined;
  if (options.has('--global --system')) return "Changes git's settings outside the repository.";
  return runsProgram(value === undefined ? key : `${key}=${value}`)
    ? 'Changes what git runs later without asking.'
    : undefined;
}

/** What is dangerous about a git command, if anything is. */
export function gitHazard(words: Word[], cwds: string[]): string | undefined {
  const { global, subcommand, args } = splitGit(words);
  // `--config-env` takes the value from a variable.
  const settings = [
    ...global.values('-c').map(({ text }) => text),
    ...global.values('--config-env').map(({ text }) => text.replace(/=.*/s, '')),
  ];
  if (settings.some((setting) => runsProgram(setting) && !SWITCHES_OFF.test(setting)))
    return 'Makes git run another program.';
  const options = gitOptions(subcommand, args);
  const [first = ''] = options.texts;
  const when = (applies: boolean, text: string): string | undefined => (applies ? text : undefined);
  const isPath = (text: string): boolean =>
    /^:|[*]/.test(text) || cwds.some((cwd) => existsSync(resolve(cwd, global.values('-C')[0]?.text ?? '', text)));
  switch (subcommand) {
    case 'push':
      return pushHazard(options);
    case 'reset':
      if (options.has('--hard --merge')) return DISCARDS;
      return when(options.operands.length === 1 && !options.has('--') && first !== 'HEAD' && !isPath(first), REWRITES);
    case 'checkout':
      if (options.has('-B')) return REWRITES;
      return when(
        options.has('-f --force -p -- --ours --theirs --pathspec-from-file') ||
          (!options.has('-b -t --track --orphan') && (options.operands.length > 1 || options.texts.some(isPath))),
        DISCARDS,
      );
    case 'switch':
      return (
        when(options.has('-f --force --discard-changes'), DISCARDS) ?? when(options.has('-C --force-create'), REWRITES)
      );
    case 'restore':
      return when(!options.isOn('-S', '--staged') || options.has('-W --worktree'), DISCARDS);
    case 'clean':
      return when(!options.isOn('-n', '--dry-run'), 'Deletes files that git does not track.');
    case 'stash':
      return when(first === 'drop' || first === 'clear', 'Discards stashed work.');
    case 'rm':
      return when(
        options.has('-r -f --force') && !options.isOn('', '--cached'),
        'Deletes folders, or files with uncommitted changes.',
      );
    case 'worktree':
    case 'submodule':
    case 'checkout-index':
      return when(options.has('-f --force'), DISCARDS);
    case 'read-tree':
      return when(options.has('--reset'), DISCARDS);
    case 'branch':
      return when(options.has('-D -M -f --force'), 'Deletes or moves a branch that may hold unmerged work.');
    case 'tag':
      return when(options.has('-d -f --delete --force'), REWRITES);
    case 'commit':
      return when(options.has('--amend'), REWRITES);
    case 'rebase':
      return when(!options.has('--continue --abort --quit'), REWRITES);
    case 'reflog':
      return when(
        first === 'expire' || first === 'delete' || first === 'drop',
        'Removes the way back to lost commits.',
      );
    case 'gc':
    case 'prune':
      return when(subcommand === 'prune' || options.has('--prune'), 'Removes the way back to lost commits.');
    case 'filter-branch':
    case 'filter-repo':
    case 'update-ref':
    case 'replace':
      return REWRITES;
    case 'config':
      return configHazard(options);
    default:
      return when(subcommand.startsWith('credential'), 'Reads stored credentials.');
  }
}
