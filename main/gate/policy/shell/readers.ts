// The programs on the built-in list that read files, each with the flags that are known to do nothing else.
// Flags are listed, never excluded, because a name can stand for another program: Claude Code's `grep` is ugrep.
import { letters, Options } from './options.ts';
import type { Word } from './words.ts';

export interface Reader {
  /** Harmless flags that stand alone, or take a value only after `=`. */
  plain: string;
  /** Harmless flags whose value is not a file. */
  valued?: string;
  /** Flags that are not harmless, and whose value is a file or a program. */
  risky?: string;
  /** The first operand is a pattern or a program, unless `-e` gives one. */
  codeFirst?: boolean;
  /** An operand beyond this many is an output file, as in `uniq in out`. */
  mostOperands?: number;
  namesOnly?: boolean;
}

const DIGITS = '0123456789';

const SEARCH_PLAIN = `--line-number --ignore-case --invert-match --word-regexp --line-regexp --fixed-strings --count
  --files-with-matches --files-without-match --only-matching --quiet --no-messages --with-filename --no-filename
  --byte-offset --text --null --null-data --line-buffered`;
const SEARCH_VALUED = `${letters('eABCm')} --regexp --max-count --context --after-context --before-context`;

const GREP: Reader = {
  plain: `${letters(`EFGPHILTUabchilnoqrsvwxz${DIGITS}Z`)} ${SEARCH_PLAIN} --extended-regexp --basic-regexp
    --perl-regexp --recursive --color --colour --silent --binary-files --no-group-separator`,
  valued: `${SEARCH_VALUED} --include --exclude --exclude-dir`,
  risky: '-f -d --file --directories --exclude-from',
  codeFirst: true,
};

const RIPGREP: Reader = {
  plain: `${letters('FHINPSUabcilnopqsuvwx0.')} ${SEARCH_PLAIN} --files --hidden --no-hidden --smart-case --case-sensitive
    --no-ignore --no-ignore-vcs --no-ignore-parent --no-ignore-dot --no-ignore-global --unrestricted --no-config
    --heading --no-heading --no-line-number --column --vimgrep --json --pretty --stats --trim --count-matches --passthru
    --multiline --multiline-dotall --pcre2 --crlf --type-list --max-columns-preview --sort-files --no-require-git`,
  valued: `${SEARCH_VALUED} ${letters('gtTMrdjE')} --glob --iglob --type --type-not --type-add --replace --max-depth
    --maxdepth --max-columns --max-filesize --sort --sortr --color --colors --threads --encoding --engine`,
  risky: '-f --file --pre --hostname-bin --ignore-file',
  codeFirst: true,
};

const ROWS: [names: string, reader: Reader][] = [
  ['cat', { plain: `${letters('AbeEnstTuv')} --number --number-nonblank --show-all --squeeze-blank` }],
  ['tac rev', { plain: '' }],
  ['nl', { plain: '-p', valued: letters('bnwsvi') }],
  ['od', { plain: letters('abcdfilosvx'), valued: letters('AjNt') }],
  ['hexdump', { plain: letters('bcCdovx'), valued: '-n -s' }],
  ['strings', { plain: `${letters(`af${DIGITS}`)} --all`, valued: '-n -t -e' }],
  ['cmp', { plain: '-b -l -s --silent --quiet', valued: '-n -i' }],
  ['comm', { plain: letters('123i') }],
  ['paste', { plain: '-s', valued: '-d' }],
  ['fold', { plain: '-b -s', valued: '-w' }],
  ['column', { plain: '-t -x', valued: '-s -c' }],
  ['expand', { plain: '-i', valued: '-t' }],
  ['md5sum sha1sum sha256sum sha512sum cksum', { plain: '-b -t --tag' }],
  ['shasum', { plain: '-b -t', valued: '-a' }],
  ['head', { plain: `${letters(`qv${DIGITS}`)} --quiet`, valued: '-n -c --lines --bytes' }],
  ['tail', { plain: `${letters(`qvfFr${DIGITS}`)} --quiet --follow`, valued: '-n -c --lines --bytes' }],
  ['grep egrep fgrep', GREP],
  ['rg', RIPGREP],
  [
    'ls',
    {
      plain: `${letters('aAbBcCdeFfgGhHiklLmnoOpqQrRsStTuUvxX1@')} --all --almost-all --color --classify --directory --sort
        --human-readable --recursive --reverse --full-time --time --time-style --group-directories-first --ignore`,
      valued: '-I',
      namesOnly: true,
    },
  ],
  ['stat', { plain: `${letters('fLlstx')} --terse`, valued: '-c --format --printf', namesOnly: true }],
  ['realpath readlink', { plain: `${letters('efmnqsLP')} --canonicalize --relative-to`, namesOnly: true }],
  ['df', { plain: `${letters('ahHiklmPT')} --human-readable`, namesOnly: true }],
  ['wc', { plain: `${letters('clmwL')} --lines --words --bytes --chars`, namesOnly: true }],
  [
    'du',
    {
      plain: `${letters('abchkmsx')} --human-readable --summarize --total --apparent-size`,
      valued: '-d --max-depth --exclude',
      namesOnly: true,
    },
  ],
  [
    'fd',
    {
      plain: `${letters('HIusiFgap01')} --hidden --no-ignore --glob --fixed-strings --full-path --absolute-path --print0`,
      valued: '-e -t -d -E --extension --type --max-depth --exclude --max-results --color',
      namesOnly: true,
    },
  ],
  [
    'tree',
    {
      plain: `${letters('adfFhiCnpsDtrJ')} --dirsfirst --noreport --prune --gitignore --du`,
      valued: '-L -I -P --charset --filelimit',
      risky: '-o',
      namesOnly: true,
    },
  ],
  ['file', { plain: `${letters('bhiIkL')} --brief --mime --mime-type --mime-encoding`, namesOnly: true }],
  ['cut', { plain: '-s --complement', valued: '-d -f -c -b --delimiter --fields --characters' }],
  [
    'sort',
    {
      plain: `${letters('bcdfghiMnrRsuVz')} --unique --reverse --numeric-sort --version-sort --human-numeric-sort --stable`,
      valued: '-k -t --key --field-separator',
      risky: '-o -T --output',
    },
  ],
  ['uniq', { plain: `${letters('cdDiu')} --count --repeated --unique`, valued: '-f -s -w', mostOperands: 1 }],
  ['xxd', { plain: letters('abeipu'), valued: '-l -s -c -g', mostOperands: 1 }],
  ['base64', { plain: '-d -D -i --decode', valued: '-w --wrap', risky: '-o --output' }],
  [
    'diff',
    {
      plain: `${letters(`abBciNpqsuwy${DIGITS}`)} --brief --unified --color --side-by-side --suppress-common-lines
        --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr`,
      valued: '-U -I -W --label',
    },
  ],
  ['sed', { plain: '-n -E -r -z --quiet', valued: '-e', risky: '-f --file', codeFirst: true }],
  ['awk', { plain: '', valued: '-F -v', risky: '-f', codeFirst: true }],
  [
    'jq',
    {
      plain: `${letters('acejnrsCMRS')} --raw-output --compact-output --slurp --null-input --raw-input --sort-keys
        --exit-status --join-output --tab --stream`,
      valued: '--indent',
      risky: '-f -L --from-file',
      codeFirst: true,
    },
  ],
];

const READERS = new Map(ROWS.flatMap(([names, reader]) => names.split(' ').map((name) => [name, reader] as const)));

export const readerNamed = (program: string): Reader | undefined => READERS.get(program);

export const readerOptions = ({ valued = '', risky = '' }: Reader, args: Word[]): Options =>
  new Options(args, `${valued} ${risky}`);

export const hasOnlyListedFlags = ({ plain, valued = '' }: Reader, options: Options): boolean =>
  options.only(`${plain} ${valued} -- --version`);
