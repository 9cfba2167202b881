// A folder's direnv or mise environment, for what runs outside the sandbox. What the person allowed can still read and
// run any file beside it, so it is not loaded here once a contained command may have changed those.
import { dirname, join } from 'node:path';
import { type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import { isWithin } from '../common/paths.ts';
import { changesOf, type FoundTool, runTool, textsOf, toolsFor } from '../process/folder-tools.ts';
import type { Environment } from '../process/run-program.ts';
import { type Changes, pathFolders, withChanges, withPath } from '../process/variables.ts';
import { exists } from './boundary.ts';
import type { ExposedFolders } from './exposed-folders.ts';

/** Set in an environment that holds a folder's. No boundary is ever built from one. */
export const FROM_FOLDER = 'GATEHOUSE_FOLDER_ENVIRONMENT';
const LOADS_CODE = /(PATH|_OPTIONS|OPTS?|LIB|STARTUP|_HOME|_DIR)$|^(BASH_ENV|ENV|HOME|ZDOTDIR)$|^(LD|DYLD|GIT)_/;

interface Dependencies {
  exposed: ExposedFolders;
  /** Whether a session in this folder is about to open a sandbox, which then loads the environment itself. */
  wantsSandbox: (folder: string) => boolean;
  report: (problem: Problem) => void;
}

/** Leaves out what would lead a program to files that a contained command may have written. */
function withoutWaysIn(changes: Changes, place: string, env: Environment): Changes {
  const kept = Object.entries(changes).filter(([name]) => !LOADS_CODE.test(name));
  const isSafe = (folder: string): boolean =>
    pathFolders(env).includes(folder) || (folder.startsWith('/') && !isWithin(place, folder));
  const path = changes.PATH ? withPath({}, pathFolders({ PATH: changes.PATH }).filter(isSafe)) : {};
  return { ...Object.fromEntries(kept), ...path };
}

export class FolderEnvironments {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** `user`, as a terminal in this folder would change it. What cannot be loaded is reported and left out. */
  async outside(folder: string, user: Environment, stopped?: AbortSignal): Promise<Environment> {
    const { exposed, wantsSandbox, report } = this.#deps;
    const tools = await toolsFor(folder, user);
    if (tools.length === 0 || wantsSandbox(folder) || exposed.until(folder) === Infinity) return user;
    let env = user;
    for (const tool of tools) {
      try {
        env = { ...withChanges(env, await this.#load(tool, folder, env, stopped)), [FROM_FOLDER]: '1' };
      } catch (error) {
        if (!stopped?.aborted) report(problemOf(error));
      }
    }
    return env;
  }

  async #load(tool: FoundTool, folder: string, env: Environment, stopped?: AbortSignal): Promise<Changes> {
    // In a monorepo, the file at the top can reach into every package.
    const place = tool.found.map(dirname).findLast((each) => exists(join(each, '.git'))) ?? folder;
    const until = this.#deps.exposed.until(place);
    const load = (): Promise<Changes> => changesOf(tool, folder, runTool(tool, folder, env, stopped));
    if (until === 0 || until < (await tool.allowedAt(tool, folder, env))) return load();
    if (textsOf(tool).every((text) => tool.isPlain(text))) return withoutWaysIn(await load(), place, env);
    throw new ProblemError({
      message: `${tool.found[0]} was not loaded, since a sandboxed session may have changed the files that it runs.`,
      hint: `Review that session's changes, run \`${tool.allowAgain}\` in ${folder}, then stop and resume this session.`,
    });
  }
}
