// What the rule `ReadGitHub` stands for. A pattern cannot say it, because `gh api` reads or writes by its flags and its query.
import type { CommandPart } from '../parts.ts';
import { isSafeAssignment } from '../shell/harmless.ts';
import type { Invocation } from '../shell/line.ts';
import { isSystemProgram, Options, programOf } from '../shell/options.ts';
import type { Word } from '../shell/words.ts';

const READS =
  /^(pr (view|list|diff|checks|status)|issue (view|list|status)|run (view|list|watch)|(repo|release|workflow) (view|list)|label list|search (code|commits|issues|prs|repos)|auth status)$/;
const ON_GITHUB = /^https:\/\/github\.com\//;
const OWNER_AND_NAME = /^[\w.-]+\/[\w.-]+$/;

const FIELDS = '-f -F --field --raw-field';
const API_VALUED = `${FIELDS} -X --method -H --header -q --jq -t --template --cache`;
const API_FLAGS = `${API_VALUED} -i --include --paginate --slurp --silent`;
const PLAIN_HEADER = /^(accept|x-github-api-version):/i;

/** gh's filters are jq programs, which can print the environment. */
const FILTER_READS_ENVIRONMENT = /(?<![\w.$-])env\b|\$ENV\b/;

export const filtersEnvironment = (words: Word[]): boolean =>
  words
    .filter(
      ({ text }, index) => /^(--jq=|-[a-z]*q.)/.test(text) || /^(--jq|-[a-z]*q)$/.test(words[index - 1]?.text ?? ''),
    )
    .some(({ text }) => FILTER_READS_ENVIRONMENT.test(text.replace(/^-[a-z]*?q/, '')));

function isApiRead(options: Options): boolean {
  const [endpoint = '', another] = options.texts;
  const fields = options.values(FIELDS).map(({ text }) => text);
  const methods = options.values('-X --method').map(({ text }) => text.toUpperCase());
  if (!options.only(API_FLAGS) || another !== undefined || /:\/\/|^\/\//.test(endpoint)) return false;
  if (!options.values('-H --header').every(({ text }) => PLAIN_HEADER.test(text))) return false;
  // Such a field is read from a file.
  if (fields.some((field) => /^[^=]*=@/.test(field))) return false;
  // GraphQL changes nothing without the word `mutation`. With -F, gh could fill that in from `{branch}` and the like.
  if (/^\/?graphql/.test(endpoint))
    return (
      endpoint === 'graphql' &&
      methods.length === 0 &&
      !fields.some((field) => /\bmutation\b/.test(field)) &&
      !options.values('-F --field').some(({ text }) => /^query=.*(\{|:)(owner|repo|branch)\b/s.test(text))
    );
  // With fields and no method, gh sends a POST.
  return methods.length > 0 ? methods.every((method) => method === 'GET') : fields.length === 0;
}

/** Whether the command only reads, and only from the host that the user is signed in to. */
export function readsGitHub({ words, assignments }: Invocation): boolean {
  if (programOf(words) !== 'gh' || words.some(({ unknown, glob }) => unknown ?? /^[*?[-]/.test(glob ?? '')))
    return false;
  if (filtersEnvironment(words) || assignments.some(({ text }) => /^GH_(REPO|HOST)=/.test(text))) return false;
  const [group, verb] = words.slice(1).map(({ text }) => text);
  if (group === '--version') return verb === undefined;
  if (group === 'api') return isApiRead(new Options(words.slice(2), API_VALUED));
  const options = new Options(words.slice(3), '-R --repo -q --jq --template --json --search');
  const repositories = [
    ...options.values('-R --repo'),
    ...(group === 'repo' && verb === 'view' ? options.operands : []),
  ];
  return (
    READS.test(`${group} ${verb}`) &&
    !options.has('-w --web --hostname') &&
    !(group === 'auth' && options.flags.length > 0) &&
    repositories.every(({ text }) => OWNER_AND_NAME.test(text) || ON_GITHUB.test(text)) &&
    options.texts.every((text) => !text.includes('://') || ON_GITHUB.test(text))
  );
}

/** Any other variable could name a program for gh to run. */
const QUIETS_GH = /^(GH_PAGER=(cat)?|GH_PROMPT_DISABLED=\w*)$/;

/** Whether `ReadGitHub` allows the command. */
export const isGitHubRead = ({ invocation }: CommandPart): boolean =>
  readsGitHub(invocation) &&
  isSystemProgram(invocation.words) &&
  invocation.assignments.every((word) => isSafeAssignment(word) || QUIETS_GH.test(word.text));
