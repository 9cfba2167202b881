// The files that an agent keeps for its own use. They grant nothing, unlike the settings and sign-ins next to them.
import { withForwardSlashes } from '../../common/paths.ts';
import type { Environment } from '../../process/run-program.ts';
import { locate } from '../../sandbox/boundary.ts';
import { AGENT_FOLDERS } from '../../sandbox/home-paths.ts';
import type { DiskPaths } from './disk-paths.ts';
import { matchesAny, type PatternRow } from './shell/pattern-table.ts';

/** Matched against a path inside an agent's folder. */
export const AGENT_REFERENCE: PatternRow[] = [
  ['skills/review/SKILL.md', /^(skills?|commands?|agents?|prompts)(\/|$)/],
  ['plugins/cache/github/skills', /^(plugins\/(cache|marketplaces)|installed-plugins|extensions)(\/|$)/],
  ['CLAUDE.md', /^((CLAUDE|AGENTS|GEMINI|copilot-instructions)\.md|rules\/.+\.md)$/],
  ['plans/fix.md', /^(plans?|todos|tasks|tool-output|memories)(\/|$)/],
  ['projects/-app/1f2e/tool-results/out.txt', /^projects\/[^/]+\/([^/]+\/tool-results|memory)(\/|$)/],
  ['session-state/1f2e/plan.md', /^session-state\/[^/]+\/(plan\.md$|files(\/|$))/],
];

/** Matched against a path inside a temporary folder. */
export const SAVED_OUTPUT: PatternRow[] = [
  ['claude-501/-app/1f2e/tasks/b1.output', /^claude(-\d+)?\/([^/]+\/){1,2}(tasks|scratchpad)(\/|$)/],
  ['1760-copilot-tool-output-a1.txt', /^[\w-]*copilot-tool-output[\w-]*\.txt$/],
];

const IN_REPOSITORY = /^\/\.\/(?:.*\/)?\.(?:claude|codex|copilot|gemini|opencode)\/(.+)$/;

/** `memory` is what Claude Code remembers of this repository, and `other-memory` of another. */
export type AgentFile = 'reference' | 'memory' | 'other-memory';

const projectNameOf = (folder: string): string => folder.replace(/[^a-zA-Z\d]/g, '-');

/** For a path as `WorkspaceFiles.spellings` gives it. */
export const isReferenceInRepository = (spelling: string): boolean =>
  matchesAny(AGENT_REFERENCE, IN_REPOSITORY.exec(withForwardSlashes(spelling))?.[1] ?? '');

export class AgentFolders {
  readonly #folders: string[];
  readonly #projects: string[];
  readonly #paths: DiskPaths;

  constructor(env: Environment, repositories: string[], paths: DiskPaths) {
    this.#paths = paths;
    const moved = AGENT_FOLDERS.flatMap(({ variable }) => (variable && env[variable]) || []);
    this.#folders = locate([...AGENT_FOLDERS.map(({ path }) => path), '~/.agents', ...moved], env, paths.platform);
    this.#projects = repositories.map(projectNameOf);
  }

  folderOf(real: string): string | undefined {
    return this.#folders.find((folder) => this.#paths.isWithin(folder, real));
  }

  kindOf(real: string): AgentFile | undefined {
    const folder = this.folderOf(real);
    const route = folder ? this.#paths.route(folder, real) : '';
    const project = /^projects\/([^/]+)\/memory(\/.+\.md)?$/.exec(route)?.[1];
    if (project) return this.#projects.includes(project) ? 'memory' : 'other-memory';
    return matchesAny(AGENT_REFERENCE, route) ? 'reference' : undefined;
  }
}
