import { dialog } from 'electron';
import { type View, viewSchema } from '../../shared/inputs.ts';
import { problemOf } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import type { MainWindow } from './window.ts';

/** What the window shows. It is kept here, so that neither a reload nor a restart loses it. */
export class Navigation {
  readonly #core: Core;
  readonly #window: MainWindow;
  #view: View;

  static async open(core: Core, window: MainWindow): Promise<Navigation> {
    return new Navigation(
      core,
      window,
      viewSchema.safeParse(await core.store.tables.appState.get('view')).data ?? { kind: 'home' },
    );
  }

  private constructor(core: Core, window: MainWindow, view: View) {
    this.#core = core;
    this.#window = window;
    this.#view = view;
  }

  get view(): View {
    return this.#view;
  }

  remember(view: View): void {
    this.#view = view;
    // Not worth an error: the worst outcome is another screen at the next start.
    this.#core.store.tables.appState.put('view', view).catch(() => undefined);
  }

  go(view: View): void {
    this.remember(view);
    this.#window.push({ kind: 'view', view });
  }

  /** Adds each folder that it can, reports the others, and shows the last repository. */
  async addFolders(folders: string[]): Promise<void> {
    for (const folder of folders) {
      try {
        const path = await this.#core.repos.add(folder);
        if (path) this.go({ kind: 'repo', path });
      } catch (error) {
        this.#window.push({ kind: 'problem', problem: problemOf(error) });
      }
    }
  }

  async chooseFolders(): Promise<void> {
    const parent = this.#window.current;
    if (!parent) return;
    const { filePaths } = await dialog.showOpenDialog(parent, {
      title: 'Add a repository, or a folder of repositories',
      buttonLabel: 'Add',
      properties: ['openDirectory', 'multiSelections'],
    });
    await this.addFolders(filePaths);
  }
}
