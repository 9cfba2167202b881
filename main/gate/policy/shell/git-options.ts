// Which of git's flags take a value. Without that, `-e.env` would read as the flags -e, -n and -v.
import { letters, Options } from './options.ts';
import type { Word } from './words.ts';

const TRANSFER = '-o --depth --deepen --shallow-since --filter -j --jobs --upload-pack --server-option';
const MERGING = '-s -X --strategy --strategy-option';

const VALUED = new Map(
  Object.entries({
    push: '-o --push-option --repo --receive-pack --exec',
    fetch: TRANSFER,
    pull: `${TRANSFER} ${MERGING}`,
    'ls-remote': TRANSFER,
    clone: `${TRANSFER} -b -c -u --branch --origin --config --template --reference --separate-git-dir`,
    commit: `${letters('mFCct')} --message --file --author --date --fixup --squash --trailer`,
    merge: `-m -F --message ${MERGING}`,
    rebase: `-x --exec --onto ${MERGING}`,
    tag: '-m -F -u --message --file --local-user',
    branch: '-u --set-upstream-to',
    checkout: '-b -B --orphan --conflict',
    switch: '-c -C --create --force-create --orphan --conflict',
    restore: '-s --source --conflict --pathspec-from-file',
    clean: '-e --exclude',
    rm: '--pathspec-from-file',
    stash: '-m --message',
    worktree: '-b -B --reason',
    config: '-f --file --type --default',
    remote: '-t -m',
    submodule: '-b --branch --name --depth',
  }),
);

/** git accepts any start of a long flag, and these start with the whole of another one. */
const OWN_FLAGS = /^--(force|f|fo|for|forc)$/;

const startsOf = (flag: string): string[] =>
  flag.startsWith('--')
    ? Array.from({ length: flag.length - 2 }, (_, index) => flag.slice(0, index + 3)).filter(
        (start) => start === flag || (!OWN_FLAGS.test(start) && !'--delete'.startsWith(start)),
      )
    : [flag];

export const valuedInGit = (subcommand: string): string =>
  (VALUED.get(subcommand) ?? '').split(' ').flatMap(startsOf).join(' ');

export const gitOptions = (subcommand: string, args: Word[]): Options => new Options(args, valuedInGit(subcommand));
