// The files on disk that a command's words stand for.
import { basename } from 'node:path';
import type { Word } from './shell/words.ts';
import { MOST_FILES, type Target, type WorkspaceFiles } from './workspace-files.ts';

async function namesFor(glob: string, anyCase: boolean, cwds: string[], workspace: WorkspaceFiles): Promise<string[]> {
  try {
    return (await Promise.all(cwds.map((cwd) => workspace.expand(cwd, glob, anyCase)))).flat();
  } catch (error) {
    workspace.fault(error);
    return [];
  }
}

export async function expanded(words: Word[], cwds: string[], workspace: WorkspaceFiles): Promise<Word[]> {
  const all: Word[] = [];
  for (const word of words) {
    const { glob, span } = word;
    const deep = glob && /(^|\/)\*\*\//.exec(word.text);
    // In zsh, `**` goes through every folder.
    if (deep)
      all.push({
        ...word,
        unknown: 'many',
        below: { folders: [word.text.slice(0, deep.index) || '.'], names: [basename(word.text)], visibleOnly: false },
      });
    if (deep) continue;
    const names = glob && !word.unknown ? await namesFor(glob, word.anyCase ?? false, cwds, workspace) : [];
    if (names.length + all.length > MOST_FILES && names.length > 0) {
      workspace.fault(new Error(`${word.text} matches too many files.`));
      all.push({ ...word, matches: names });
    } else all.push(...(names.length > 0 ? names.map((text) => ({ text, span })) : [word]));
  }
  return all;
}

export const targetsOf = ({ text, below }: Word, cwds: string[], workspace: WorkspaceFiles): Promise<Target[]> =>
  Promise.all(cwds.flatMap((cwd) => (below?.folders ?? [text]).map((path) => workspace.target(cwd, path))));
