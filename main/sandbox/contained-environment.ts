// A folder's direnv or mise environment in a sandboxed session. It is loaded inside, and only commands there get it.
import { quote } from 'shlex';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { changesOf, textsOf, toolsFor } from '../process/folder-tools.ts';
import type { Environment, ProgramResult } from '../process/run-program.ts';
import type { Changes } from '../process/variables.ts';

/** These choose an account or a model. None of them names a file or a program. */
const ACCOUNT_VARIABLE =
  /^(ANTHROPIC_\w*(URL|MODEL|PROJECT_ID)|OPENAI_(BASE_URL|ORG\w*|PROJECT\w*)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)|CLOUD_ML_REGION|AWS_(PROFILE|(DEFAULT_)?REGION|ACCESS_KEY_ID|SECRET_ACCESS_KEY)|GH_HOST|\w+_(API_KEY|TOKEN))$/;
/** How Claude Code starts each command: from a snapshot of the user's shell, which sets PATH. */
const SNAPSHOT = /^.*?shell-snapshots[^\n]*? \|\| true(?= && )/;

export interface ContainedEnvironment {
  /** For contained commands. */
  inside: Changes;
  /** For the agent too. */
  account: Environment;
}

/** The words that run a program with these changes. */
function withVariables(changes: Changes, argv: string[]): string[] {
  const entries = Object.entries(changes).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  const unset = entries.flatMap(([name, value]) => (value === null ? ['-u', name] : []));
  const set = entries.flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`));
  return entries.length > 0 ? ['/usr/bin/env', ...unset, ...set, ...argv] : argv;
}

/** They are set inside, and not by the shim, since a variable such as LD_PRELOAD would act on what builds the sandbox. */
export function inFolderEnvironment(changes: Changes, argv: string[]): string[] {
  const { PATH } = changes;
  const text = argv.at(-1) ?? '';
  const afterSnapshot = PATH ? text.replace(SNAPSHOT, (start) => `${start} && export PATH=${quote(PATH)}`) : text;
  return withVariables(changes, [...argv.slice(0, -1), afterSnapshot]);
}

/** True if the file, which no contained command can change, spells out this very value. */
function isWrittenIn(text: string, name: string, value: string): boolean {
  const lines = text.split('\n').map((line) => /^\s*(?:export +)?(\w+) *= *(["']?)(.*?)\2(?:\s+#.*)?\s*$/.exec(line));
  return lines.some((match) => match?.[1] === name && match[3] === value);
}

export async function loadContained(
  folder: string,
  env: Environment,
  runInside: (command: string) => Promise<ProgramResult>,
  report: (problem: Problem) => void,
): Promise<ContainedEnvironment> {
  const loaded: ContainedEnvironment = { inside: {}, account: {} };
  for (const tool of await toolsFor(folder, env)) {
    const argv = withVariables({ ...loaded.inside, ...tool.variables }, [tool.path, ...tool.args]);
    try {
      const changes = await changesOf(tool, folder, runInside(argv.map(quote).join(' ')));
      Object.assign(loaded.inside, changes);
      for (const [name, value] of Object.entries(changes))
        if (value && ACCOUNT_VARIABLE.test(name) && textsOf(tool).some((text) => isWrittenIn(text, name, value)))
          loaded.account[name] = value;
    } catch (error) {
      report(problemOf(error));
    }
  }
  return loaded;
}
