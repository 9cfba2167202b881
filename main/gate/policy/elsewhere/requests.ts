// Whether a command sends a request that changes something, judged by its method and its destination.
import { Options, programOf } from '../shell/options.ts';
import { valuedFlagsOf } from '../shell/valued-flags.ts';
import type { Word } from '../shell/words.ts';
import { staysHere } from './destinations.ts';
import { WRITING_METHOD } from './verbs.ts';

const METHOD = '-X --request --method';
const METHOD_HEADER = /^x-(?:http-)?method(?:-override)?:\s*(\w+)/i;
const READING_METHOD = /^(GET|HEAD|OPTIONS|PROPFIND)$/i;
const CURL_BODY =
  '-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file';
const API_FIELDS = '-f -F -d --field --raw-field --input --data --body';

const textsOf = (words: Word[]): string[] => words.map(({ text }) => text);

function curlWrites(options: Options): boolean {
  // A file of options, or a command for an FTP server, can hold anything.
  if (options.values('-K --config -Q --quote').length > 0) return true;
  const overrides = textsOf(options.values('-H --header')).flatMap((header) => METHOD_HEADER.exec(header)?.[1] ?? []);
  const methods = [...textsOf(options.values(METHOD)), ...overrides];
  const asQuery = options.flags.some(({ name }) => name === '-G' || name === '--get');
  // After `--next`, a request has its own method.
  const byBody = methods.length === 0 || options.has('--next -:');
  const writes =
    !methods.every((method) => READING_METHOD.test(method)) ||
    (byBody && options.has(asQuery ? '-T --upload-file' : CURL_BODY));
  const rerouted = options.values('-x --proxy --resolve --connect-to').length > 0;
  // A small number is the value of a flag that is not listed.
  const addresses = [...options.texts, ...textsOf(options.values('--url'))].filter((text) => !/^\d{1,5}$/.test(text));
  return writes && (rerouted || !staysHere(addresses));
}

function wgetWrites(options: Options): boolean {
  const writes =
    options.has('--post-data --post-file --body-data --body-file') ||
    !textsOf(options.values('--method')).every((method) => READING_METHOD.test(method));
  return writes && !staysHere(options.texts);
}

/** httpie and its relatives send a POST as soon as they are given a field or input. */
function httpieWrites(args: Word[], fed: boolean): boolean {
  const { texts } = new Options(args, '-a -A -o --auth --auth-type --output --session --timeout');
  const [first = ''] = texts;
  const named = WRITING_METHOD.test(first) || READING_METHOD.test(first);
  const [address = '', ...items] = texts.slice(named ? 1 : 0);
  const hasBody = fed || items.some((item) => /^[^:=@]*(:=|=(?!=)|@)/.test(item)) || textsOf(args).includes('--raw');
  return (named ? WRITING_METHOD.test(first) : hasBody) && !staysHere([address]);
}

/** For `gh api` and the like, where fields make a POST, and GraphQL changes nothing without a mutation. */
function apiWrites(args: Word[]): boolean {
  const options = new Options(args, `${METHOD} ${API_FIELDS} -H -q -t --header --jq --template`);
  const methods = textsOf(options.values(METHOD));
  const fields = options.values(API_FIELDS);
  if (options.texts.some((text) => WRITING_METHOD.test(text))) return true;
  if (options.texts.includes('graphql'))
    return (
      options.has('--input') ||
      fields.some(({ text, unknown }) => /\bmutation\b|^query=@/.test(text) || (unknown && text.startsWith('query=')))
    );
  return methods.length > 0 ? !methods.every((method) => READING_METHOD.test(method)) : fields.length > 0;
}

/** `undefined` for a command that is not known to be one request. `fed`: a pipe or a here-document is its input. */
export function sendsChange(words: Word[], fed: boolean): boolean | undefined {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'curl') return curlWrites(new Options(args, valuedFlagsOf(program)));
  if (program === 'wget') return wgetWrites(new Options(args, valuedFlagsOf(program)));
  if (/^(https?|xhs?|curlie)$/.test(program)) return httpieWrites(args, fed);
  if (/^(api|rest)$/.test(args[0]?.text ?? '')) return apiWrites(args.slice(1));
  const methods = new Options(args, `${METHOD} --http-method`).values(`${METHOD} --http-method`);
  return textsOf(methods).some((method) => WRITING_METHOD.test(method)) || undefined;
}
