// The settings of git that cannot make it run anything. Every other one counts as code.
import type { ConfigEntry } from '../git-folders.ts';

const SAFE_KEYS = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)$/,
  /^core\.(worktree|autocrlf|eol|safecrlf|quotepath|longpaths|untrackedcache|sparsecheckout(cone)?)$/,
  /^extensions\.(objectformat|refstorage|partialclone|worktreeconfig|relativeworktrees)$/,
  /^(user|author|committer|init|pull|push|fetch|color|advice|gui|gc|index|rerere|github)\.(?!recentobjectshook|templatedir)[^.]+$/,
  /^(commit|tag)\.gpgsign$/,
  /^branch\./,
  /^remote\.(pushdefault|.+\.(url|pushurl|fetch|push|tagopt|prune|mirror|promisor|partialclonefilter|gh-resolved))$/,
  /^submodule\.(active|.+\.(url|active|branch))$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
];

/** An address such as `ext::sh -c …` names a program to run. */
const REMOTE_HELPER = /^[\w+.-]+::/;

export const isSafeSetting = ({ key, value }: ConfigEntry): boolean =>
  SAFE_KEYS.some((pattern) => pattern.test(key)) && !REMOTE_HELPER.test(value);
