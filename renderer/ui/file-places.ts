export interface FilePlace {
  path: string;
  line?: number;
}

const NAME = String.raw`[\p{L}\p{N}_.@+()[\]$-]`;
const START = String.raw`(?<![^\s("'*])(?![(["'])`;
const PATH = String.raw`(?:[A-Za-z]:[/\\]|/)?(?:${NAME}{1,100}[/\\]){0,30}(?:${NAME}{0,100}\.[A-Za-z]\w{0,9}|Makefile|Dockerfile)`;
/** As in `src/app.ts:12`, `app.ts:12:5` and `app.ts:12-20`. */
export const PATH_AND_LINE = new RegExp(String.raw`${START}${PATH}:\d+(?:[:-]\d+)?\b`, 'gu');
const WHOLE_PATH = new RegExp(`^${PATH}$`, 'u');
const HOST_AND_PORT = /^[^/\\]+\.(com|org|net|io|dev|app|local|internal|localhost|test|example):\d+$/i;

export const isPathWithFolder = (text: string): boolean => /[/\\]/.test(text) && WHOLE_PATH.test(text);

/** The file that a link's target names, unless that plainly lies outside `folder`. Main checks again, after links. */
export function filePlaceOf(target: string, folder: string): FilePlace | undefined {
  if (HOST_AND_PORT.test(target)) return undefined;
  const [, name = '', line] = /^(.*?)(?:(?::|#L)(\d+)(?:[:C-]L?\d+)*|#.*)?$/s.exec(target) ?? [];
  const path = name.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/i, '');
  const slashed = path.replaceAll('\\', '/');
  const isAbsolute = /^([A-Za-z]:)?\//.test(slashed);
  const inside = isAbsolute
    ? slashed.toLowerCase().startsWith(`${folder.replaceAll('\\', '/').toLowerCase()}/`)
    : !/^(~|[\w+.-]+:|$)/.test(slashed);
  if (!inside || slashed.split('/').includes('..')) return undefined;
  return { path, line: Number(line) || undefined };
}
