import { join, relative } from 'node:path';
import type { Session } from '../../../shared/session.ts';
import type { CommandKind } from '../../../shared/task.ts';
import { isWithin } from '../../common/paths.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import { keysFor } from '../../settings/path-keys.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { proposeRun, proposeSetUp } from './proposals.ts';

export interface RepoCommand {
  text: string;
  /** Where it runs. */
  folder: string;
  /** It comes from the repository's files, and not from the person's settings. */
  proposed: boolean;
}

type Scope = Pick<Session, 'repoPath' | 'folder'>;

/** The top of the checkout that a session works in. */
export function checkoutOf(worktrees: Worktrees, { repoPath, folder }: Scope): string {
  return worktrees.at(folder)?.path ?? (isWithin(repoPath, folder) ? repoPath : folder);
}

/** Which set-up and Run commands hold in a folder. */
export class RepoCommands {
  readonly #settings: SettingsFile;
  readonly #worktrees: Worktrees;
  readonly #home: string;

  constructor(settings: SettingsFile, worktrees: Worktrees, home: string) {
    this.#settings = settings;
    this.#worktrees = worktrees;
    this.#home = home;
  }

  /** The settings come before any proposal, and in each the sub-folder comes before the top. */
  async find(kind: CommandKind, scope: Scope): Promise<RepoCommand | undefined> {
    const { repoCommands } = this.#settings.values;
    const top = checkoutOf(this.#worktrees, scope);
    const folders = [...new Set([scope.folder, top])];
    for (const folder of folders) {
      const keys = await keysFor(repoCommands, join(scope.repoPath, relative(top, folder)), this.#home);
      const text = keys.map((key) => repoCommands[key]?.[kind]).find((each) => each !== undefined);
      if (text !== undefined) return text ? { text, folder, proposed: false } : undefined;
    }
    const hasPort = this.#worktrees.at(top) !== undefined;
    for (const folder of folders) {
      const text = await (kind === 'setup' ? proposeSetUp(folder) : proposeRun(folder, top, hasPort));
      if (text) return { text, folder, proposed: true };
    }
    return undefined;
  }

  /** `folder` is a repository, or a sub-folder of one. */
  async save(folder: string, kind: CommandKind, text: string): Promise<void> {
    const [key = folder] = await keysFor(this.#settings.values.repoCommands, folder, this.#home);
    await this.#settings.change(['repoCommands', key, kind], text.trim());
  }
}
