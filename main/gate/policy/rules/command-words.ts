// The words of a command that an allow rule is matched against.
import type { DiskPaths } from '../disk-paths.ts';
import { hasInertOptions } from '../shell/git-reads.ts';
import { isSafeAssignment } from '../shell/harmless.ts';
import type { Invocation } from '../shell/line.ts';
import { splitGit } from '../shell/options.ts';
import type { Word } from '../shell/words.ts';

export const texts = (words: Word[]): string[] => words.map(({ text }) => text);

/** A variable that can change what runs is one of them. */
export function wordsToCover({ assignments, words }: Invocation): string[] {
  const given = texts(words).filter(
    (text, index) => !(index === 1 && words[0]?.text === 'git' && text === '--no-pager'),
  );
  return [...texts(assignments.every(isSafeAssignment) && words.length > 0 ? [] : assignments), ...given];
}

/** The same without git's own options, if they change nothing but its folder, and `accepts` that folder. */
export function withoutGitOptions(
  invocation: Invocation,
  paths: DiskPaths,
  accepts: (folder: string) => boolean,
): string[] {
  const { words, cwds } = invocation;
  const covered = wordsToCover(invocation);
  if (covered[0] !== 'git' || words.some(({ unknown }) => unknown === 'many')) return covered;
  const { global } = splitGit(words);
  const moves = global.values('-C');
  const accepted =
    moves.length === 0 || cwds.every((cwd) => accepts(texts(moves).reduce((from, to) => paths.resolve(from, to), cwd)));
  // `link/..` need not lead back.
  const certain = moves.every(({ text, unknown, glob }) => !unknown && !glob && !text.includes('..'));
  return hasInertOptions(global) && accepted && certain ? ['git', ...global.texts] : covered;
}

/** `git -C <the working folder> add` is `git add`. */
export const plainWords = (invocation: Invocation, folder: string, paths: DiskPaths): string[] =>
  withoutGitOptions(invocation, paths, (entered) => paths.route(folder, entered) === '');

export const withSlashes = (words: Word[]): string[] => words.map(({ text }) => text.replaceAll('\\', '/'));

/** The command as PowerShell or cmd was given it, with either kind of slash, and a cmdlet's name in lower case too. */
export function writtenForms({ spellings = [], cmdlet, assignments }: Invocation): string[][] {
  if (!assignments.every(isSafeAssignment)) return [];
  const forms = spellings.flatMap((words) => [texts(words), withSlashes(words)]);
  return cmdlet ? [...forms, ...forms.map(([name = '', ...args]) => [name.toLowerCase(), ...args])] : forms;
}
