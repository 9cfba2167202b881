// Whether a command, run outside the sandbox, could run code that a contained command can write.
import { isAbsolute, join } from 'node:path';
import { kindOfPath, realTarget } from '../../../common/paths.ts';
import type { CommandPart } from '../parts.ts';
import { isSafeAssignment } from '../shell/harmless.ts';
import type { Invocation } from '../shell/line.ts';
import { isSystemProgram, programOf } from '../shell/options.ts';
import type { Word } from '../shell/words.ts';
import { isWritable } from './file-access.ts';
import { codeInRepository, codeRunByGit, HOOKS, HOOKS_OF_READS } from './git-code.ts';
import { gitCommandsOf, type CommandContext } from './git-command.ts';
import { isPlainCommand } from './plain-commands.ts';

export interface OutsideContext extends CommandContext {
  /** The folders of the user's PATH, as they are written there. */
  path: string[];
  /** True when the line redirects a file into a command. */
  redirectsInput: boolean;
}

const QUIETING = /^(GH_PAGER=(cat)?$|GIT_EDITOR=true$|(GH_REPO|GH_PROMPT_DISABLED|GIT_TERMINAL_PROMPT)=)/;

/** The hooks of the git commands that gh and glab run by themselves. */
function hooksOfForge(words: Word[]): string[] {
  const args = words.slice(1).map(({ text }) => text);
  const has = (verbs: RegExp): boolean => args.some((text) => verbs.test(text));
  if (!/^(pr|mr|repo|issue)$/.test(args[0] ?? '')) return [];
  if (has(/^(checkout|co|merge|close|sync|fork|develop|rename)$/)) return [...HOOKS.pull, ...HOOKS.push];
  return args[0] !== 'issue' && has(/^(create|new)$/) ? [...HOOKS.push, ...HOOKS_OF_READS] : [];
}

/** A writable folder counts whatever it holds now, since programs start others and a background command can add one. */
async function codeOnPath(
  { words, wrappers }: Invocation,
  { path, boundary }: OutsideContext,
): Promise<string | undefined> {
  for (const folder of path) {
    if (!isAbsolute(folder) || isWritable(boundary, await realTarget(folder)))
      return `a program in ${folder || '.'}, which is on your PATH`;
  }
  for (const { text } of [words, ...wrappers].flatMap((each) => each.slice(0, 1))) {
    for (const file of text.includes('/') ? [text] : path.map((folder) => join(folder, text))) {
      if ((await kindOfPath(file)) !== 'file') continue;
      if (isWritable(boundary, await realTarget(file))) return `${file}, which links to a writable folder`;
      break;
    }
  }
  return undefined;
}

async function firstOf<T>(items: T[], find: (item: T) => Promise<string | undefined>): Promise<string | undefined> {
  return (await Promise.all(items.map(find))).find(Boolean);
}

/** For a harmless read, or a command that is known to need the outside: what it could run, in words for the person. */
export async function repositoryCodeIn(
  { invocation, harmless }: CommandPart,
  context: OutsideContext,
): Promise<string | undefined> {
  const { words, assignments, cwds, piped, input } = invocation;
  const program = programOf(words);
  if (words.length === 0) return undefined;
  if (!isSystemProgram(words)) return words[0]?.text;
  const variable = assignments.find((word) => !isSafeAssignment(word) && (word.unknown ?? !QUIETING.test(word.text)));
  if (variable) return `a program that ${variable.text.split('=')[0]} names`;
  const onPath = await codeOnPath(invocation, context);
  if (onPath) return onPath;

  if (program === 'git') {
    if (!harmless && words.some(({ unknown, glob }) => unknown ?? glob)) return 'a program that its options name';
    return firstOf(await gitCommandsOf(invocation, context), (git) =>
      harmless ? codeInRepository(git.repository, HOOKS_OF_READS, context) : codeRunByGit(git, context),
    );
  }
  if (harmless) return undefined;
  if (!isPlainCommand(words, piped || input !== undefined || context.redirectsInput)) return `what ${program} is given`;
  if (program !== 'gh' && program !== 'glab') return undefined;
  const hooks = hooksOfForge(words);
  if (hooks.length === 0) return undefined;
  return firstOf(cwds, async (cwd) =>
    codeInRepository(await context.repositories.at(await realTarget(cwd)), hooks, context),
  );
}
