// The cmdlets that touch files or the network, each as the bash command that it amounts to. So hazards, `Routine`
// and rules are written once, for both shells.
import { posix } from 'node:path';
import type { Word } from '../shell/words.ts';
import { below, filesBelow } from '../windows/files.ts';
import type { Bound, Signature } from './parameters.ts';
import { isKnown, type Value } from './values.ts';

export interface Call {
  bound: Bound;
  /** What is piped into it. */
  input?: Value;
  /** The files of its `-Path` and `-LiteralPath`. */
  paths: Word[];
  /** The same, or else those that are piped into it. */
  items: Word[];
  /** The files that other parameters name. */
  filesOf: (...parameters: string[]) => Word[];
  isFolder: (word: Word) => boolean;
  words: (...texts: (string | false)[]) => Word[];
}

export interface Meaning {
  /** Without it, the cmdlet does nothing but write `writes`. */
  command?: Word[];
  /** Files that it writes as a redirection would. */
  writes?: Word[];
  /** The files that it passes on. Any other output is plain data. */
  files?: Word[];
}

export interface Cmdlet extends Signature {
  means: (call: Call) => Meaning;
}

const LITERAL = 'LiteralPath|PSPath|LP';

const reading = (program: string, signature: Signature): Cmdlet => ({
  positional: 'Path',
  ...signature,
  valued: `${LITERAL} ${signature.valued ?? ''}`,
  means: ({ words, items }) => ({ command: [...words(program, '--'), ...items] }),
});

const content = (positional: string): Cmdlet => ({
  positional,
  valued: `${LITERAL} Encoding`,
  switches: `Force NoNewline`,
  means: ({ items }) => ({ writes: items }),
});

const output = (positional: string, valued: string, switches: string): Cmdlet => ({
  positional,
  valued: `${LITERAL} InputObject Encoding ${valued}`,
  switches: `Append ${switches}`,
  means: ({ paths, items }) => ({ writes: paths.length > 0 ? paths : items }),
});

const inFolder = (folder: Word, name: Word): Word => ({
  text: `${folder.text}/${name.text}`,
  span: name.span,
  unknown: isKnown(folder) && isKnown(name) ? undefined : 'many',
});

function children({ bound, paths, items, input, words, isFolder }: Call): Meaning {
  const places = paths.length > 0 || input ? items : words('.');
  const [filter = [], include = []] = ['Filter', 'Include'].map((name) =>
    bound.words(name).map((word) => (isKnown(word) ? word.text : '?')),
  );
  const names = filter.length > 0 ? filter : include;
  const files = places.flatMap((word): Word[] => {
    if (word.unknown) return [{ ...word, below: word.below && { ...word.below, names: [] } }];
    const inside: Word = { text: word.text, span: word.span, unknown: 'many', below: below(word.text, names) };
    if (!bound.has('Recurse', 'Depth')) {
      const pattern = inside.below?.names.length === 1 ? inside.below.names[0] : '*';
      const entries = { ...word, text: `${word.text}/${pattern}`, anyCase: true };
      const glob = `${word.glob ?? word.text.replace(/[[\]{}()!+@|]/g, '\\$&')}/${pattern}`;
      return [...(isFolder(word) ? [] : [word]), { ...entries, glob }];
    }
    if (isFolder(word)) return [inside];
    // A pattern can match folders, whose files are then listed too.
    return word.glob && !/\.\w+$/.test(word.text) ? [filesBelow(word, names)] : [filesBelow(word)];
  });
  // A filter can lead into another folder.
  const routes = filter.filter((name) => /[\\/]/.test(name)).map((name) => name.replaceAll('\\', '/'));
  const beyond = places.flatMap((place) => words(...routes).map((route) => inFolder(place, route)));
  return {
    command: [...words('ls', bound.has('Recurse') && '-R', '--'), ...places, ...beyond],
    files: routes.length > 0 ? beyond.map((word) => ({ ...word, unknown: 'many' })) : files,
  };
}

function search({ bound, paths, input, words }: Call): Meaning {
  const piped = input && input.kind !== 'text' ? input.words : [];
  const opened = input?.kind === 'any' ? piped.map(({ text, span }): Word => ({ text, span, unknown: 'many' })) : piped;
  const patterns = bound.words('Pattern').flatMap(({ text }) => words('-e', text));
  return { command: [...words('grep'), ...patterns, ...words('--'), ...paths, ...opened] };
}

function newItem({ bound, paths, input, filesOf, words }: Call, type = bound.words('ItemType')[0]): Meaning {
  const [name] = filesOf('Name');
  const named = name ? (paths.length > 0 ? paths : words('.')).map((folder) => inFolder(folder, name)) : paths;
  const made = named.length > 0 || !input ? named : input.words.map((word): Word => ({ ...word, unknown: 'many' }));
  const isType = (full: string): boolean => !!type && isKnown(type) && full.startsWith(type.text.toLowerCase() || '?');
  if (!type || isType('file')) return { writes: made, files: made };
  if (isType('directory')) return { command: [...words('mkdir', '-p'), ...made], files: made };
  return { command: [...words('ln', '-s', '--'), ...filesOf('Value'), ...made], files: made };
}

const transfer = (program: string): Cmdlet => ({
  positional: 'Path Destination',
  valued: `${LITERAL} Filter Include Exclude`,
  switches: `Force ${program === 'cp' ? 'Recurse' : ''}`,
  means: ({ bound, items, filesOf, words }) => ({
    command: [
      ...words(program, bound.has('Recurse') && '-r', '--'),
      ...items,
      ...(bound.has('Destination') ? filesOf('Destination') : words('.')),
    ],
  }),
});

const request: Cmdlet = {
  positional: 'Uri',
  valued:
    'Method Body Headers ContentType InFile OutFile UserAgent ConnectionTimeoutSeconds|TimeoutSec MaximumRedirection',
  switches: 'UseBasicParsing SkipHttpErrorCheck',
  means: ({ bound, input, filesOf, words }) => {
    const flagged = (flag: string, values: Word[]): Word[] => values.flatMap((value) => [...words(flag), value]);
    // A method can be shortened too.
    const methods = bound
      .words('Method')
      .map((word) => ({ ...word, text: word.text.toUpperCase().replace(/^DEL.*/, 'DELETE') }));
    const body = [...bound.words('Body'), ...(input?.words ?? [])];
    return {
      command: [
        ...words('curl'),
        ...flagged('-X', methods),
        ...flagged('-H', bound.words('Headers')),
        ...flagged('-d', body),
        ...flagged('-T', filesOf('InFile')),
        ...flagged('-o', filesOf('OutFile')),
        ...bound.words('Uri'),
      ],
    };
  },
};

const listing = (signature: Signature, passesOn = false): Cmdlet => ({
  ...reading('ls', signature),
  means: ({ words, items }) => ({
    command: [...words('ls', '-d', '--'), ...items],
    files: passesOn ? items : undefined,
  }),
});

export const CMDLETS: Record<string, Cmdlet> = {
  'Get-Content': reading('cat', {
    valued: 'TotalCount|First|Head Tail|Last ReadCount Encoding Delimiter Filter Include Exclude',
    switches: 'Raw Force Wait AsByteStream',
  }),
  'Import-Csv': reading('cat', { positional: 'Path Delimiter', valued: 'Header Encoding' }),
  'Get-FileHash': reading('sha256sum', { positional: 'Path Algorithm' }),
  'Get-Item': listing({ valued: 'Filter Include Exclude', switches: 'Force' }, true),
  'Test-Path': listing({ valued: 'PathType|Type', switches: 'IsValid' }),
  'Resolve-Path': listing({ switches: 'Relative' }),
  'Get-ChildItem': {
    positional: 'Path Filter',
    valued: `${LITERAL} Include Exclude Depth Attributes`,
    switches: 'Recurse|s|r Force Name File|af Directory|ad Hidden|ah|h',
    means: children,
  },
  'Select-String': {
    positional: 'Pattern Path',
    valued: `${LITERAL} Context Encoding Include Exclude`,
    switches: 'SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis',
    means: search,
  },
  'Set-Content': content('Path Value'),
  'Add-Content': content('Path Value'),
  'Clear-Content': { ...content('Path'), valued: LITERAL, switches: 'Force' },
  'Out-File': output('FilePath|Path', 'Width', `Force NoClobber NoNewline`),
  'Export-Csv': output('Path', 'Delimiter', `Force NoClobber NoTypeInformation|NTI`),
  'Tee-Object': output('FilePath|Path', '', ''),
  'New-Item': { positional: 'Path', valued: 'Name ItemType|Type Value|Target', switches: 'Force', means: newItem },
  mkdir: {
    positional: 'Path',
    valued: 'Name',
    switches: 'Force',
    means: (call) => newItem(call, call.words('directory')[0]),
  },
  'Remove-Item': {
    positional: 'Path',
    valued: `${LITERAL} Filter Include Exclude`,
    switches: `Force Recurse`,
    means: ({ bound, items, words }) => {
      const flags = `${bound.has('Recurse') ? 'r' : ''}${bound.has('Force') ? 'f' : ''}`;
      // With `-Recurse`, a pattern deletes what it matches in every folder below too.
      const files = items.map((word) =>
        bound.has('Recurse') && word.glob && !word.text.endsWith('*') ? filesBelow(word) : word,
      );
      const dashed = files.some(({ text, glob }) => text.startsWith('-') || glob);
      return { command: [...words('rm', flags !== '' && `-${flags}`, dashed && '--'), ...files] };
    },
  },
  'Copy-Item': transfer('cp'),
  'Move-Item': transfer('mv'),
  'Rename-Item': {
    positional: 'Path NewName',
    valued: LITERAL,
    switches: 'Force',
    means: ({ items, filesOf, words }) => {
      const [folder] = words(posix.dirname(items[0]?.text ?? '.'));
      const renamed = filesOf('NewName').map((name) =>
        folder && !name.text.includes('/') ? inFolder(folder, name) : name,
      );
      return { command: [...words('mv', '--'), ...items, ...renamed] };
    },
  },
  'Compress-Archive': {
    positional: 'Path DestinationPath',
    valued: 'LiteralPath|PSPath CompressionLevel',
    switches: `Force Update`,
    means: ({ items, filesOf, words }) => ({
      command: [...words('zip', '--'), ...filesOf('DestinationPath'), ...items],
    }),
  },
  'Expand-Archive': {
    positional: 'Path DestinationPath',
    valued: 'LiteralPath|PSPath',
    switches: 'Force',
    means: ({ items, filesOf, words }) => ({
      command: [...words('unzip', '-d'), ...[...filesOf('DestinationPath'), ...words('.')].slice(0, 1), ...items],
    }),
  },
  'Invoke-WebRequest': request,
  'Invoke-RestMethod': request,
};

/** Cmdlets that the walk itself has to follow. */
export const SIGNATURES = {
  location: { positional: 'Path', valued: LITERAL },
  expression: { positional: 'Command' },
  join: { positional: 'Path ChildPath' },
  process: {
    positional: 'FilePath|Path ArgumentList|Args',
    valued: 'Verb WindowStyle',
    switches: 'Wait NoNewWindow|nnw PassThru',
  },
} satisfies Record<string, Signature>;
