import { FIND_RUNS, foundBy } from './find.ts';
import { gitOptions } from './git-options.ts';
import type { Dialect } from './line.ts';
import { isSystemProgram, Options, programOf, splitGit } from './options.ts';
import { otherShell } from './other-shells.ts';
import { SERVICE_CLIENT, SHELL } from './programs.ts';
import { guessInner } from './unknown-wrappers.ts';
import { valuedFlagsOf } from './valued-flags.ts';
import { literal, type Unseen, type Word } from './words.ts';

/** What a command runs besides, or instead of, itself. */
export interface Wrapping {
  /** True when the wrapper does nothing of its own, so that only what is inside needs a rule. */
  transparent: boolean;
  /** True when a rule for the wrapper covers what is inside, which is still checked for hazards and deny rules. */
  coversInner?: boolean;
  /** True when the program is not known to be a wrapper. */
  guessed?: boolean;
  commands?: Word[][];
  /** Shell code. */
  script?: Word;
  /** The shell that reads it, if that is not bash. */
  dialect?: Dialect;
  unclear?: string;
  unseen?: Unseen;
}

/**
 * Wrappers that only run the command after them. `valued` lists the flags that take a value, `plain` the flags that
 * are known to be safe, and `skip` counts the operands before the command, such as the duration in `timeout 5 make`.
 */
const PASS_THROUGH: Record<string, { valued?: string; plain: string; skip?: number }> = {
  time: { plain: '-p -v -l' },
  nohup: { plain: '--' },
  nice: { valued: '-n', plain: '-n' },
  timeout: {
    valued: '-s -k --signal --kill-after',
    plain: '-s -k -v --signal --kill-after --foreground --preserve-status',
    skip: 1,
  },
  stdbuf: { valued: '-i -o -e', plain: '-i -o -e' },
  command: { plain: '-p --' },
  builtin: { plain: '--' },
  exec: { plain: '--' },
  noglob: { plain: '--' },
  env: { valued: '-u --unset', plain: '-u --unset --' },
};
const PRIVILEGED = /^(sudo|doas|pkexec|run0)$/;
const RUNNER =
  /^(npx|bunx|bun x|uvx|dotenv|cross-env|xvfb-run|setsid|caffeinate|busybox|(pnpm|yarn|npm) (exec|dlx)|(uv|poetry|pipenv|pdm|hatch|conda|pipx) run|(bundle|asdf) exec|rtk (proxy|test|err|summary)|rtk|python[\d.]* -m)( |$)/;
const CONTAINER = /^((docker|podman)( compose)?|docker-compose) (exec|run)( |$)/;

const joined = (words: Word[]): Word | undefined =>
  words[0] && {
    ...literal(words.map(({ text }) => text).join(' '), words[0].span),
    unknown: words.find((word) => word.unknown)?.unknown,
  };

function findCommands(words: Word[]): Wrapping | undefined {
  const commands: Word[][] = [];
  const below = foundBy(words);
  let current: Word[] | undefined;
  for (const word of words) {
    if (current && (word.text === ';' || (word.text === '+' && current.at(-1)?.text === '{}'))) current = undefined;
    else if (current)
      current.push(
        word.text.includes('{}') ? { ...word, unknown: 'one', below: word.text === '{}' ? below : undefined } : word,
      );
    else if (FIND_RUNS.test(word.text)) {
      current = [];
      commands.push(current);
    }
  }
  const elsewhere = words.some(({ text }) => text === '-execdir' || text === '-okdir');
  return commands.length > 0
    ? {
        transparent: false,
        commands,
        unclear: elsewhere ? 'find runs it in folders that it has yet to find' : undefined,
        unseen: elsewhere ? 'files' : undefined,
      }
    : undefined;
}

function xargsCommand(words: Word[], below: Word['below']): Wrapping {
  const options = new Options(words.slice(1), '-n -I -P -L -d -s', true);
  const span = words[0]?.span ?? { start: 0, end: 0 };
  const [marker] = options.values('-I').map(({ text }) => text);
  const command = options.operands.length > 0 ? options.operands : [literal('echo', span)];
  const supplied = marker
    ? command.map((word): Word =>
        word.text.includes(marker)
          ? { ...word, unknown: 'one', below: word.text === marker ? below : undefined }
          : word,
      )
    : [...command, { text: '{}', span, unknown: 'many' as const, below }];
  return {
    transparent: true,
    commands: [supplied],
    unclear: options.only('-n -I -P -L -d -s -0 -r -t --null --no-run-if-empty')
      ? undefined
      : 'xargs has options that Gatehouse does not know',
  };
}

function shellScript(words: Word[], input: Word | undefined): Wrapping | undefined {
  const options = new Options(words.slice(1), '-o -O --rcfile --init-file', true);
  const plain = options.only('-c -l -e -u -x -o -s -- --login --noprofile --norc');
  if (options.flags.some(({ name }) => name === '-c'))
    return {
      transparent: plain,
      script: options.operands[0],
      unclear: options.operands[0] ? undefined : 'the command is missing',
    };
  if (
    (options.operands.length > 0 && !options.has('-s') && !/^(-|\/dev\/stdin)$/.test(options.texts[0] ?? '')) ||
    options.has('--version')
  )
    return undefined;
  return input
    ? { transparent: plain, script: input }
    : { transparent: false, unclear: 'a shell reads its commands from elsewhere', unseen: 'commands' };
}

function passThrough(words: Word[], program: string): Wrapping | undefined {
  const { valued, plain = '', skip = 0 } = PASS_THROUGH[program] ?? {};
  const options = new Options(words.slice(1), valued, true);
  const inner = options.operands.slice(skip);
  if (program === 'command' && options.has('-v -V')) return undefined;
  if (inner.length === 0 && options.only(plain)) return undefined;
  const certain =
    options.only(plain) &&
    !words.slice(0, words.length - inner.length).some((word) => word.unknown === 'many' || word.glob);
  return {
    transparent: true,
    commands: [inner],
    unclear: certain ? undefined : `${program} has options that Gatehouse does not know`,
  };
}

/** The command inside a runner such as `npx`, `docker exec` or `ssh`. A rule for the runner covers it. */
function covering(words: Word[]): Omit<Wrapping, 'transparent'> | undefined {
  const program = programOf(words);
  const line = [program, ...words.slice(1, 8).map(({ text }) => text)].join(' ');
  const operandsFrom = (index: number, valued?: string): Word[] =>
    new Options(words.slice(index), valued, true).operands;
  const after = (marker: string): Word[] =>
    words.slice(words.findIndex(({ text }) => text === marker) + 1 || words.length);
  const runner = RUNNER.exec(line)?.[1];
  if (runner)
    return {
      commands: [
        operandsFrom(
          runner.split(' ').length,
          '-p -e --package --with --from --python --env-file --extra --group --project',
        ),
      ],
    };
  // These also run a package's program by its bare name.
  if (/^(pnpm|yarn|bun)$/.test(program) && SERVICE_CLIENT.test(words[1]?.text ?? ''))
    return { commands: [words.slice(1)] };
  if (CONTAINER.test(line))
    return { commands: [operandsFrom(line.includes(' compose ') ? 3 : 2, valuedFlagsOf('docker')).slice(1)] };
  if (program === 'kubectl') return { commands: [after('--')] };
  if (/^mise (exec|x) /.test(line))
    return after('--').length > 0
      ? { commands: [after('--')] }
      : { script: new Options(words, '-c --command').values('-c --command')[0], commands: [operandsFrom(2)] };
  if (program === 'ssh') {
    // ssh also takes options after the host.
    const valued = valuedFlagsOf('ssh');
    return { script: joined(new Options(operandsFrom(1, valued).slice(1), valued, true).operands) };
  }
  if (program === 'su') return { script: after('-c')[0] };
  if (program === 'watch') return { script: joined(operandsFrom(1, '-n')) };
  const guess = guessInner(words);
  return guess && { ...guess, guessed: true };
}

/** `input` is a here-document on the command, and `below` is what the command before it in a pipe lists. */
export function unwrap(words: Word[], input: Word | undefined, below: Word['below']): Wrapping | undefined {
  const program = programOf(words);
  const seeThrough = (wrapping: Wrapping | undefined): Wrapping | undefined =>
    wrapping && { ...wrapping, transparent: wrapping.transparent && isSystemProgram(words) };
  if (Object.hasOwn(PASS_THROUGH, program)) return seeThrough(passThrough(words, program));
  if (SHELL.test(program)) return seeThrough(shellScript(words, input));
  if (/^(pwsh|powershell|cmd)$/.test(program)) return seeThrough(otherShell(words, input));
  if (program === 'wsl')
    return {
      transparent: false,
      unclear: 'it runs a command on another system',
      unseen: 'commands',
      script: joined(new Options(words.slice(1), '-d -u --distribution --user --cd', true).operands),
    };
  if (program === 'xargs') return seeThrough(xargsCommand(words, below));
  if (program === 'eval') return { transparent: true, script: joined(words.slice(1)) };
  if (program === 'find') return findCommands(words);
  if (PRIVILEGED.test(program))
    return {
      transparent: false,
      coversInner: true,
      commands: [new Options(words.slice(1), '-u -g -p -C -D -h -R -T -U --user --group --chdir', true).operands],
    };
  if (program === 'git') {
    const { subcommand, args } = splitGit(words);
    const runs =
      (subcommand === 'submodule' && args[0]?.text === 'foreach') ||
      (subcommand === 'bisect' && args[0]?.text === 'run');
    const lines = subcommand === 'rebase' ? gitOptions(subcommand, args).values('-x --exec') : [];
    if (lines[0])
      return { transparent: false, script: { ...lines[0], text: lines.map(({ text }) => text).join('\n') } };
    return runs ? { transparent: false, script: joined(new Options(args.slice(1), '', true).operands) } : undefined;
  }
  const inner = covering(words);
  return (
    inner && {
      ...inner,
      transparent: false,
      coversInner: true,
      commands: inner.commands?.filter((command) => command.length > 0),
    }
  );
}
