// The git commands on the built-in list, each with the flags that are known to write nothing and run nothing.
import { letters, Options, splitGit } from './options.ts';
import { matchesAny, type PatternRow } from './pattern-table.ts';
import type { Word } from './words.ts';

/** Settings for `git -c` that switch something off, or change only how output looks. */
export const INERT_GIT_SETTINGS: PatternRow[] = [
  ['core.fsmonitor=false', /^core\.(fsmonitor|untrackedCache|preloadIndex)=(false|no|off|0|)$/i],
  ['core.pager=cat', /^(core\.pager=(cat)?|pager\.\w+=false)$/i],
  ['core.editor=true', /^(core|sequence)\.editor=(true|:)$/i],
  ['color.ui=never', /^((color|advice|column)\.[\w.]+|core\.(quotePath|abbrev))=[\w ]*$/i],
  ['diff.noprefix=true', /^diff\.(noprefix|mnemonicPrefix|renames|renameLimit|algorithm|context)=\w*$/i],
  ['gc.auto=0', /^(gc\.auto=0|maintenance\.auto=false|log\.showSignature=false)$/i],
];

interface Flags {
  plain: string;
  valued?: string;
}

const DIGITS = '0123456789';

const DIFF = `${letters(`abpRsuwzBCDMUW%${DIGITS}`)} --patch --no-patch --stat --shortstat --numstat --dirstat --summary
  --compact-summary --patch-with-stat --stat-width --stat-count --raw --name-only --name-status --cached --staged --check
  --color --no-color --color-words --color-moved --word-diff --word-diff-regex --unified --function-context --minimal
  --patience --histogram --diff-algorithm --diff-filter --find-renames --find-copies --find-copies-harder --no-renames
  --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --relative
  --ignore-submodules --submodule --exit-code --quiet --no-ext-diff --no-textconv --no-prefix --src-prefix --dst-prefix
  --binary --text --full-index --abbrev --merge-base --inter-hunk-context --pickaxe-regex --pickaxe-all --ours --theirs`;

const HISTORY: Flags = {
  plain: `${DIFF} ${letters('cgimqrtEFP')} --oneline --graph --decorate --no-decorate --format --pretty --abbrev-commit
    --no-abbrev --all --branches --tags --remotes --not --exclude --reverse --first-parent --merges --no-merges --follow
    --left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --ancestry-path --full-history
    --simplify-by-decoration --topo-order --date-order --author-date-order --parents --children --source --count --cc
    --no-walk --walk-reflogs --reflog --regexp-ignore-case --extended-regexp --fixed-strings --perl-regexp --all-match
    --invert-grep --relative-date --no-notes --notes --objects --root --no-commit-id --diff-merges --full-diff
    --max-parents --min-parents --no-show-signature --use-mailmap --merge --include-untracked`,
  valued: '-n -S -G -L --max-count --skip --since --after --until --before --author --committer --grep --date',
};

const REFS = '--sort --format --contains --no-contains --merged --no-merged --points-at --color --no-color';

const READS = new Map<string, Flags>(
  Object.entries({
    log: HISTORY,
    show: HISTORY,
    diff: { ...HISTORY, plain: `${HISTORY.plain} --no-index` },
    'diff-tree': HISTORY,
    'rev-list': HISTORY,
    'range-diff': HISTORY,
    shortlog: { ...HISTORY, plain: `${HISTORY.plain} -e --numbered --email` },
    status: {
      plain: `${letters('sbvz')} -u --short --branch --long --verbose --porcelain --untracked-files --ignored
        --ignore-submodules --show-stash --ahead-behind --no-ahead-behind --renames --no-renames`,
    },
    blame: {
      plain: `${letters('bcefhlnpstwCM')} --porcelain --line-porcelain --show-email --show-name --root --abbrev`,
      valued: '-L --date --since',
    },
    grep: {
      plain: `${letters(`achilnopqvwzEFGHILPW${DIGITS}`)} --line-number --ignore-case --word-regexp --invert-match --count
        --extended-regexp --fixed-strings --perl-regexp --files-with-matches --files-without-match --name-only --cached
        --untracked --only-matching --heading --break --full-name --color --no-color --and --or --not --all-match --quiet`,
      valued: '-e -A -B -C -m --max-count --max-depth --context',
    },
    describe: {
      plain: '--tags --all --always --long --dirty --abbrev --exact-match --contains',
      valued: '--match --exclude',
    },
    cherry: { plain: '-v --abbrev' },
    'rev-parse': {
      plain: `-q --quiet --verify --short --abbrev-ref --symbolic --symbolic-full-name --show-toplevel --show-prefix
        --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path --path-format --is-inside-work-tree
        --is-inside-git-dir --is-bare-repository --is-shallow-repository --show-superproject-working-tree
        --show-object-format --all --branches --tags --remotes`,
    },
    'ls-files': {
      plain: `${letters('cdfikmostuvz')} --cached --deleted --modified --others --ignored --stage --unmerged --directory
        --exclude-standard --error-unmatch --full-name --eol --recurse-submodules --deduplicate`,
      valued: '-x --exclude',
    },
    'ls-tree': { plain: `${letters('dlrtz')} --name-only --name-status --long --full-name --full-tree --abbrev` },
    'cat-file': { plain: `${letters('epst')} --batch-check` },
    'merge-base': { plain: '-a --all --is-ancestor --fork-point --octopus --independent' },
    'show-ref': { plain: '-d -q -s --head --heads --branches --tags --verify --quiet --hash --abbrev --dereference' },
    'for-each-ref': { plain: `${REFS} --count` },
    'name-rev': { plain: '--name-only --tags --always' },
    'check-ignore': { plain: '-n -q -v -z --verbose --quiet --non-matching' },
    'check-attr': { plain: '-a --all --cached' },
    'count-objects': { plain: '-v -H --verbose --human-readable' },
  }),
);

const LISTING = `${letters(`arvln${DIGITS}`)} ${REFS} --all --remotes --verbose --list --show-current`;

function hasListedFlags({ plain, valued = '' }: Flags, args: Word[]): boolean {
  // The mode of `git status -uno` is no cluster of flags.
  const rest = args.filter(({ text }) => !/^-u(no|normal|all)$/.test(text));
  return new Options(rest, valued).only(`${plain} ${valued} --`);
}

/** True when git's own options, before the subcommand, change at most its folder and how it prints. */
export const hasInertOptions = (global: Options): boolean =>
  global.only('-C -c -P --no-pager --no-optional-locks --literal-pathspecs') &&
  global.values('-c').every(({ text }) => matchesAny(INERT_GIT_SETTINGS, text));

export function isGitRead(words: Word[]): boolean {
  const { global, subcommand, args } = splitGit(words);
  // These placeholders of a format run the program that checks signatures.
  if (!hasInertOptions(global) || args.some(({ text }) => /%G|\(\*?signature/.test(text))) return false;
  const options = new Options(args);
  const [first] = options.texts;
  const verb = args[0]?.text ?? '';
  switch (subcommand) {
    case 'branch':
    case 'tag':
      return (
        options.only(LISTING) &&
        (first === undefined ||
          options.has('--list --contains --merged --no-merged --points-at') ||
          (subcommand === 'tag' && options.has('-l'))) &&
        // `git tag -v` checks a signature.
        !(subcommand === 'tag' && options.has('-v -a'))
      );
    case 'stash':
      return /^(list|show)$/.test(verb) && hasListedFlags(HISTORY, args);
    case 'worktree':
      return verb === 'list' && options.only('-v -z --verbose --porcelain');
    case 'submodule':
      return args.length === 1 && verb === 'status';
    case 'remote':
      return (first === undefined || verb === 'get-url') && options.only('-v --verbose --push --all');
    case 'reflog':
      return args.every(({ text }) => /^(show|-n|-?\d+|--date=\w+|--oneline)$/.test(text));
    case 'symbolic-ref':
      return options.operands.length === 1 && options.only('-q --quiet --short');
    case 'config':
      return options.only('--get') && options.operands.length === 1 && /^(user|core|init)\.\w+$/.test(first ?? '');
    default: {
      const flags = READS.get(subcommand);
      return flags !== undefined && hasListedFlags(flags, args);
    }
  }
}
