// The files that a path names to Windows' shells and programs.
import { escapeGlob, type Word } from '../shell/words.ts';

/** Wildcards ignore case and match hidden files. Without `wildcards`, the path is taken as it is. */
export function pathWord(word: Word, wildcards: RegExp | undefined): Word {
  if (word.below || word.glob) return word;
  const text = word.text.replaceAll('\\', '/');
  if (word.unknown || !wildcards?.test(text.replace(/^\/\/\?\//, ''))) return { ...word, text };
  // To Windows, `*.*` also matches a name without a dot.
  const glob = text.replace(/[^*?[\]]+/g, escapeGlob).replace(/\*\.\*$/, '*');
  return { ...word, text, glob, anyCase: true };
}

export function below(folder: string, names: string[]): NonNullable<Word['below']> {
  // Windows has further wildcards, and matches short names too.
  const plain = names.every((name) => /^[\w*.-]+$/.test(name) && !/\.\*?$/.test(name));
  return { folders: [folder], names: plain ? names : [], visibleOnly: false };
}

/** With `/s` or `-Recurse`, the last name of a path is sought in every folder below the others. */
export function filesBelow(word: Word, names = [word.text.replace(/^.*\//s, '')]): Word {
  const folder = /^.*\//s.exec(word.text)?.[0] ?? '.';
  if (word.unknown || /[*?[]/.test(folder)) return { text: word.text, span: word.span, unknown: 'many' };
  return { text: word.text, span: word.span, unknown: 'many', below: below(folder, names) };
}
