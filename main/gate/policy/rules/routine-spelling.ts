// The many ways to write a routine command, brought to the one that the list holds.
import { wordsIn } from '../elsewhere/verbs.ts';
import { oneOf } from '../shell/pattern-table.ts';

/** The flags, or the word, by which a tool picks a member of the workspace or one of its folders. */
const SELECTORS = new Map(
  Object.entries({
    npm: /^(-w|--workspace|--prefix)$/,
    pnpm: /^(-F|--filter|-C|--dir)$/,
    yarn: /^(workspace|--cwd)$/,
    bun: /^(-F|--filter|--cwd)$/,
    make: /^(-C|--directory)$/,
    go: /^-C$/,
    uv: /^(--directory|--project|--package)$/,
    mvn: /^-pl$/,
    './mvnw': /^-pl$/,
  }),
);
const MEMBER = /^(?!.*\.\.(\/|$))(\.\/)?[@\w*][\w@/.*-]*$|^\.$/;
const PLAIN_FLAG = oneOf(
  '-q -s -r --quiet --silent --frozen --locked --immutable --frozen-lockfile --offline --prefer-offline --no-audit',
  '--no-fund --ignore-scripts --all-extras --all-groups --dev --repo-update --workspaces --recursive --if-present',
  '--no-sync --no-daemon --parallel +stable +nightly +beta',
);
const RUNS_SCRIPTS =
  /^((npm|bun|mise|pnpm|yarn|turbo|composer) run|node --run|deno task|pnpm|yarn|make|just|task|mise) (\S+)/;

/** The other ways to start the program that the repository builds. */
const RUNS_OWN_PROGRAM = /^((\.\/)?target\/(debug|release)\/[\w-]+|go run \.(\/\w[\w.-]*)*\/?) /;

const ROUTINE_TASK = oneOf(
  'test tests lint build check typecheck types tsc format fmt coverage e2e compile generate gen codegen vet clippy',
);
/** Next to a routine word, these make a task something else: `db:generate` is routine, and `db:reset:test` is not. */
const OTHER_TASK = oneOf(
  'deploy publish release push upload install uninstall reset drop migrate seed delete remove destroy prod production',
  'staging secret secrets key keys token exec dlx',
);

/** Whether a task's name says that it builds or checks, as `check-types` and `css:build` do. */
function isRoutineTask(name: string): boolean {
  const words = /^[\w:.-]+$/.test(name) ? wordsIn(name) : [];
  return words.some((word) => ROUTINE_TASK.test(word)) && !words.some((word) => OTHER_TASK.test(word));
}

function withoutSelectors(program: string, args: string[], folder: string): string[] {
  const selector = SELECTORS.get(program);
  const isMember = (name = ''): boolean => MEMBER.test(`${name}/`.replace(`${folder}/`, './').replace(/\/+$/, ''));
  const rest: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    const [, flag = '', attached] = /^(--\w+(?==)|-[FCw])=?(.+)$/.exec(word) ?? [];
    // Further on, the same flag can be the task's own.
    const leads = rest.length === 0 || (rest.length === 1 && /^(run|install|ci)$/.test(rest[0] ?? ''));
    if (leads && selector?.test(word) && isMember(args[at + 1]) && (program !== 'pnpm' || word !== '-w')) at++;
    else if (!(leads && selector?.test(flag) && isMember(attached))) rest.push(word);
  }
  return rest;
}

/** The command without the workspace member that it picks or flags that change nothing here, and with its task's kind for its name. */
export function routineSpelling([path = '', ...args]: string[], folder: string): string[] {
  const program = path.replace(`${folder}/`, './').replace(/^(\.\/)?\.venv\/Scripts\//, '.venv/bin/');
  const [, installed] = /^(?:\.\/)?node_modules\/\.bin\/([\w-]+)$/.exec(program) ?? [];
  if (installed) return ['npx', installed, ...args];
  if (RUNS_OWN_PROGRAM.test(`${[program, ...args.slice(0, 2)].join(' ')} `)) return ['cargo', 'run'];
  const plain = args.filter((word) => !PLAIN_FLAG.test(word) && !/^-j\d*$/.test(word));
  const words = [program, ...withoutSelectors(program, plain, folder)];
  const [, runner, , task = ''] = RUNS_SCRIPTS.exec(words.slice(0, 3).join(' ')) ?? [];
  const at = runner?.split(' ').length ?? 0;
  return runner && words[at] === task && isRoutineTask(task) ? ['npm', 'run', 'test', ...words.slice(at + 1)] : words;
}
