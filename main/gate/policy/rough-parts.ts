// The commands of a line that could not be analysed, as far as splitting its text shows them.
// They serve deny and ask rules alone, which must hold however long or broken a line is.
import type { ShellAction } from '../../../shared/action.ts';
import { expandHome } from '../../common/paths.ts';
import type { FileAccess, Part } from './parts.ts';
import { oneOf } from './shell/pattern-table.ts';
import { literal } from './shell/words.ts';
import type { Places } from './workspace-files.ts';

const LEADS_A_COMMAND = oneOf(
  'if then elif else while until do ! { time env command exec eval nohup nice timeout xargs sudo bash sh zsh',
);
const MOST_WORDS = 64;
const LONGEST_PATH = 1024;
const NOWHERE = { start: 0, end: 0 };

function filesIn(segment: string, cwd: string, { home, paths }: Places): FileAccess[] {
  const written = new Set([...segment.matchAll(/> ?([^\s<>]+)/g)].map(([, name]) => name));
  return [...new Set(segment.split(/[\s<>]+/))]
    .filter((name) => name && name.length <= LONGEST_PATH)
    .map((name) => {
      const path = paths.resolve(cwd, expandHome(name, home));
      return { use: written.has(name) ? 'write' : 'mention', target: { path, real: path } };
    });
}

export function roughParts({ command, cwd, dialect }: ShellAction, places: Places, withFiles: boolean): Part[] {
  const asBash = command.replace(/\\\n|["'\\]/g, '');
  // To the shells of Windows a backslash is part of a path, and `^` and the backtick are the escapes.
  const forWindows = dialect || /\b(pwsh|powershell|cmd)\b/i.test(command);
  const asWindows = forWindows
    ? command
        .replace(/["'`^]/g, '')
        .replaceAll('\\', '/')
        .replace(/[{}\r]/g, ';')
    : '';
  const segments = new Set(`${asBash}${asWindows && `;${asWindows}`}`.split(/[\n;&|()`]+/));
  return [...segments].map((segment): Part => {
    const texts = segment.trim().split(/\s+/, MOST_WORDS);
    const start = texts.findIndex((text) => !LEADS_A_COMMAND.test(text) && !/^(\w+=|-|\d)/.test(text));
    const words = texts.map((text) => literal(text, NOWHERE));
    return {
      kind: 'command',
      invocation: {
        words: words.slice(Math.max(start, 0)),
        wrappers: start > 0 ? [words] : [],
        assignments: [],
        cwds: [cwd],
        span: NOWHERE,
        coveredByWrapper: false,
        piped: false,
        fedBy: [],
      },
      files: withFiles ? filesIn(segment, cwd, places) : [],
      filesUnknown: true,
      inner: [],
      harmless: false,
      reasons: [],
    };
  });
}
