// The types and methods that only compute. Any other can do whatever .NET can.
import { oneOf } from '../shell/pattern-table.ts';

/** A cast runs the type's constructor, so `[IO.StreamWriter]'a'` makes a file. */
const PLAIN_TYPE = oneOf(
  'string char int int32 int64 long double decimal byte bool boolean datetime timespan version guid regex array void',
  'pscustomobject ordered hashtable math convert console environment text.encoding text.utf8encoding io.path io.file',
  'io.directory stringcomparison',
);
const PLAIN_STATIC = new RegExp(
  `^(${[
    String.raw`(math|string|datetime|timespan|guid|convert|text\.(utf8)?encoding|stringcomparison)::\w+`,
    String.raw`regex::(escape|ismatch|match|matches|split)|environment::(newline|osversion|version)`,
    String.raw`io\.path::(combine|get(filename|extension|directoryname)\w*)|console::(in|out)putencoding`,
  ].join('|')})$`,
);
const PLAIN_METHOD = oneOf(
  'tostring trim trimstart trimend tolower toupper tolowerinvariant toupperinvariant split substring contains',
  'containskey startswith endswith indexof lastindexof padleft padright equals gettype getenumerator tochararray',
  'adddays addhours addminutes addseconds getstring getbytes',
);
/** The command that a well-known method amounts to, for its hazards and for deny rules. */
const METHODS_IN_BASH: [RegExp, string[]][] = [
  [/^download/, ['curl']],
  [/^(scriptblock::create|invokescript)$/, ['Invoke-Expression']],
  [/^delete$/, ['rm', '-r']],
  [/^(read(all|lines)|open(read|text))/, ['cat']],
  [/^(write|append)all/, ['touch']],
  [/^setenvironmentvariable$/, ['setx']],
];

export const plainType = (name: string): string => name.replace(/^system\.|\[\]$/g, '');

export const isPlainType = (name: string): boolean => PLAIN_TYPE.test(plainType(name));

export const isPlainStatic = (type: string, member: string): boolean =>
  PLAIN_STATIC.test(`${plainType(type)}::${member}`);

/** A file has a `Replace` too, which overwrites another. */
export const isPlainMethod = (name: string, onText: boolean): boolean =>
  PLAIN_METHOD.test(name) || (onText && name === 'replace');

/** `ForEach-Object Name` reads a property, and `ForEach-Object Delete` calls a method. */
export const isPlainMember = (name: string): boolean =>
  PLAIN_METHOD.test(name) ||
  /^(name|fullname|basename|extension|length|count|line|linenumber|path|value|id)$/.test(name);

export const methodInBash = (name: string, type = ''): string[] | undefined =>
  METHODS_IN_BASH.find(([pattern]) => pattern.test(name) || pattern.test(`${type}::${name}`))?.[1];
