// The cmdlets that only compute. The script blocks that they are given are judged by themselves.
import type { Span } from '../../../../shared/action.ts';
import { oneOf } from '../shell/pattern-table.ts';
import type { Word } from '../shell/words.ts';
import { SIGNATURES } from './cmdlets.ts';
import { isPlainMember } from './members.ts';
import { type Argument, Bound } from './parameters.ts';
import { derived, isKnown, together, unknownValue, type Value } from './values.ts';

/** They pass on some of what they are given, as it is. */
const FILTERS = oneOf('Where-Object Sort-Object Get-Unique');
const GIVES_TEXT = oneOf(
  'Out-String Out-Null Out-Host Format-Table Format-List Format-Wide Format-Custom ConvertTo-Json ConvertTo-Csv',
  'ConvertFrom-Json ConvertFrom-Csv ConvertFrom-StringData Join-String Get-Member Get-Date Get-Location Clear-Host',
  'Write-Host Write-Warning Write-Error Write-Verbose Start-Sleep Set-StrictMode Measure-Command Split-Path',
);
const GIVES_ANYTHING = oneOf(
  'Select-Object ForEach-Object Group-Object Measure-Object Compare-Object Write-Output Get-Command Join-Path',
);
/** The starts of `-OutVariable`, `-PipelineVariable` and the like, which every cmdlet has. */
const SETS_VARIABLE = /^(outv|errorv|warningv|informationv|pi|[opewi]v$)/i;

/** They run a script block at once, for each item. Any other cmdlet could keep it, or take it for a path. */
export const RUNS_BLOCKS =
  /^((ForEach|Where|Sort|Select|Group|Measure)-Object|Format-(Table|List|Wide)|Measure-Command)$/;

export const isInert = (name: string): boolean =>
  [FILTERS, GIVES_TEXT, GIVES_ANYTHING].some((names) => names.test(name));

export const setsVariable = (args: Argument[]): boolean => args.some(({ name = '' }) => SETS_VARIABLE.test(name));

/** True if it is given items by `-InputObject`. To `Where-Object`, `-In` is an operator. */
export const hasOwnInput = (cmdlet: string, parameters: string[]): boolean =>
  parameters.some((name) => /^inp/i.test(name) || (/^in?$/i.test(name) && cmdlet !== 'Where-Object'));

const namesIn = (args: Argument[]): string[] => args.flatMap(({ name }) => name ?? []);
const valuesIn = (args: Argument[]): Value[] => args.flatMap(({ value }) => value ?? []);

/** False if these arguments make it set a variable, call a method, start threads or look at the disk. */
export function staysInert(cmdlet: string, args: Argument[], piped: boolean): boolean {
  if (setsVariable(args)) return false;
  // Given a script's path, it reads the script and runs a part of it.
  if (cmdlet === 'Get-Command')
    return (
      !piped &&
      valuesIn(args).every(({ words }) => words.every((word) => isKnown(word) && /^[\w*.-]+$/.test(word.text)))
    );
  if (cmdlet.endsWith('-Path')) return !namesIn(args).some((name) => /^r/i.test(name));
  const isPlain = (word: Word): boolean =>
    isKnown(word) ? isPlainMember(word.text.toLowerCase()) : word.text === '{}';
  return (
    cmdlet !== 'ForEach-Object' ||
    (namesIn(args).every((name) => /^(process|begin|end)$/i.test(name)) &&
      valuesIn(args).every(({ words }) => words.every(isPlain)))
  );
}

function joinedPath(args: Argument[], span: Span): Value {
  const bound = new Bound(SIGNATURES.join, args);
  const folders = bound.words('Path');
  const names = bound.words('ChildPath');
  const pieces = [...folders, ...names];
  // If it fails, a variable keeps the value that it had.
  const cannotFail =
    namesIn(args).every((name) => /^(child)?path$/i.test(name)) &&
    pieces.every(({ text }) => /^([a-z]:|[^:])[^:]*$/i.test(text));
  const certain =
    cannotFail && bound.stray === undefined && folders.length === 1 && names.length === 1 && pieces.every(isKnown);
  const text = pieces.map((word) => word.text).join('/');
  return { kind: 'text', words: [{ text, span, unknown: certain ? undefined : 'many' }] };
}

const picksItems = ({ name, value }: Argument): boolean =>
  name === undefined
    ? !!value?.words.every(({ text }) => /^\d+$/.test(text))
    : /^(first|last|skip|unique)$/i.test(name);

/** `results` are what its script blocks give. */
export function inertOutput(
  cmdlet: string,
  { args, input, results, span }: { args: Argument[]; input?: Value; results?: Value; span: Span },
): Value {
  const text = `$(${cmdlet})`;
  const [only, second] = args;
  if (cmdlet === 'Join-Path') return joinedPath(args, span);
  if (GIVES_TEXT.test(cmdlet)) return unknownValue(text, span, 'text');
  if (cmdlet === 'Write-Output' && !input && only?.value && only.name === undefined && !second) return only.value;
  if (!input || hasOwnInput(cmdlet, namesIn(args))) return unknownValue(text, span);
  // Which of the files are passed on is not known, so they are judged as if all were.
  if (FILTERS.test(cmdlet) || (cmdlet === 'Select-Object' && args.every(picksItems)))
    return input.kind === 'files' ? input : derived(input, text, span);
  if (results && cmdlet === 'ForEach-Object') return derived(results, text, span);
  const sources = cmdlet === 'Compare-Object' ? valuesIn(args) : results ? [results] : [];
  return derived(together([input, ...sources]), text, span);
}
