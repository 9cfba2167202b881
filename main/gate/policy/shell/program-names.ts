// On a disk that ignores case, `GIT` and `Rm` start the programs that the gate knows in lower case.
import type { DiskPaths } from '../disk-paths.ts';
import { isHazardousProgram } from './hazardous-commands.ts';
import type { Dialect } from './line.ts';
import { programOf } from './options.ts';
import { oneOf } from './pattern-table.ts';
import { isKnownProgram } from './programs.ts';
import type { Word } from './words.ts';

/** bash knows its builtins in lower case only, and a program of such a name cannot change the shell. */
const BUILTIN = oneOf('cd pushd export unset set read source eval exit command');
const STARTS_OTHERS = oneOf('pwsh powershell cmd wsl npx bunx uvx sudo doas su timeout nohup nice time stdbuf');

export function asTheDiskFindsIt(words: Word[], paths: DiskPaths, shell: Dialect | undefined): Word[] {
  const [name] = words;
  if (!name || (!paths.ignoresCase && !shell)) return words;
  const text = paths.windows ? name.text.replace(/\.(exe|cmd|bat)$/i, '') : name.text;
  const typed = programOf([{ ...name, text }]);
  const program = typed.toLowerCase();
  const isKnown = isKnownProgram(program) || isHazardousProgram(program) || STARTS_OTHERS.test(program);
  if (!isKnown || BUILTIN.test(program) || !text.endsWith(typed)) return words;
  const found = text.slice(0, -typed.length) + program;
  return found === name.text ? words : [{ ...name, text: found }, ...words.slice(1)];
}
