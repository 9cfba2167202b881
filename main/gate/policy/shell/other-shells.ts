// The code that `powershell`, `pwsh` and `cmd` are given on their command line.
import type { Dialect } from './line.ts';
import { programOf } from './options.ts';
import { literal, type Unseen, type Word } from './words.ts';

export interface OtherShell {
  dialect: Dialect;
  /** True when its options change nothing that the gate looks at. */
  transparent: boolean;
  script?: Word;
  unclear?: string;
  unseen?: Unseen;
}

/** Each option, with the fewest letters that name it and its other names. */
const POWERSHELL_OPTIONS: [name: string, fewest: number, takes: string, others?: string[]][] = [
  ['command', 1, 'code'],
  ['encodedcommand', 1, 'base64', ['ec']],
  ['file', 1, 'file'],
  ['executionpolicy', 2, 'value', ['ep']],
  ['outputformat', 1, 'value', ['of']],
  ['inputformat', 3, 'value', ['if']],
  ['windowstyle', 1, 'value'],
  ['noprofile', 3, 'nothing'],
  ['nologo', 3, 'nothing'],
  ['noninteractive', 4, 'nothing'],
  ['sta', 3, 'nothing'],
  ['mta', 3, 'nothing'],
];
const CMD_OPTION = /^\/{1,2}([dsqau]|[ev]:off|e:on)$/i;

const unseen = (dialect: Dialect, unclear: string): OtherShell => ({
  dialect,
  transparent: false,
  unclear,
  unseen: 'commands',
});

function takenBy({ text }: Word): string | undefined {
  const given = /^(?:--?|\/)(\w+)$/.exec(text)?.[1]?.toLowerCase() ?? '';
  return POWERSHELL_OPTIONS.find(
    ([name, fewest, , others]) => (given.length >= fewest && name.startsWith(given)) || others?.includes(given),
  )?.[2];
}

function joined(words: Word[], spell = (text: string): string => text): Word | undefined {
  const [first] = words;
  if (!first) return undefined;
  const span = { start: first.span.start, end: words.at(-1)?.span.end ?? first.span.end };
  const uncertain = words.some(({ unknown, glob }) => unknown ?? glob);
  return { text: words.map(({ text }) => spell(text)).join(' '), span, unknown: uncertain ? 'one' : undefined };
}

function decoded([word, extra]: Word[]): OtherShell {
  const bytes = Buffer.from(word?.text ?? '', 'base64');
  if (!word || extra || bytes.length % 2 !== 0 || bytes.toString('base64') !== word.text)
    return unseen('powershell', 'its encoded command cannot be read');
  return { dialect: 'powershell', transparent: true, script: literal(bytes.toString('utf16le'), word.span) };
}

function powerShell(words: Word[], input: Word | undefined): OtherShell | undefined {
  const fed = (): OtherShell =>
    input
      ? { dialect: 'powershell', transparent: true, script: input }
      : unseen('powershell', 'a shell reads its commands from elsewhere');
  const code = (rest: Word[]): OtherShell =>
    (rest[0]?.text ?? '-') === '-' ? fed() : { dialect: 'powershell', transparent: true, script: joined(rest) };
  for (let at = 1; at < words.length; at++) {
    const [word, next] = words.slice(at, at + 2);
    if (!word || word.unknown) return unseen('powershell', 'only running it tells which code it runs');
    const takes = takenBy(word);
    if (takes === 'code') return code(words.slice(at + 1));
    if (takes === 'base64') return decoded(words.slice(at + 1));
    if (takes === 'file') return next?.text === '-' ? fed() : undefined;
    if (takes === 'value' && next?.unknown) return unseen('powershell', 'only running it tells which code it runs');
    if (takes === 'value') at++;
    if (takes) continue;
    if (words.length === 2 && /^--?(v|version|h|help)$/i.test(word.text)) return undefined;
    // What is no option is a script's file to pwsh, and code to Windows PowerShell.
    if (!/^([-\u2013-\u2015]|\/\w+(:|$))/.test(word.text))
      return programOf(words) === 'pwsh' ? undefined : code(words.slice(at));
    const start = words.findIndex((each, index) => index > at && /^(code|base64)$/.test(takenBy(each) ?? ''));
    const inner = start < 0 ? undefined : powerShell([...words.slice(0, 1), ...words.slice(start)], input);
    return { ...inner, ...unseen('powershell', 'PowerShell has options that Gatehouse does not know') };
  }
  return fed();
}

function cmd(words: Word[]): OtherShell {
  const start = words.findIndex(({ text }, index) => index > 0 && /^\/{1,2}[ckr]/i.test(text));
  const marker = words[start];
  if (!marker) return unseen('cmd', 'a shell reads its commands from elsewhere');
  // The code can follow `/c` without a blank.
  const attached = marker.text.replace(/^\/+./, '');
  const rest = [...(attached ? [{ ...marker, text: attached }] : []), ...words.slice(start + 1)];
  const script = joined(rest, (text) => (rest.length > 1 && /\s|^$/.test(text) ? `"${text}"` : text));
  // cmd drops the first and the last quote of a line that starts with one, or does not, by rules of its own.
  const certain =
    script &&
    !script.text.startsWith('"') &&
    /^\/+c/i.test(marker.text) &&
    words.slice(1, start).every(({ text }) => CMD_OPTION.test(text));
  return certain
    ? { dialect: 'cmd', transparent: true, script }
    : { ...unseen('cmd', 'cmd has options or quotes that Gatehouse does not know'), script };
}

export function otherShell(words: Word[], input: Word | undefined): OtherShell | undefined {
  const program = programOf(words);
  if (program === 'pwsh' || program === 'powershell') return powerShell(words, input);
  return program === 'cmd' ? cmd(words) : undefined;
}
