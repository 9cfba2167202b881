import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { TerminalOutput, TerminalPanel, ViewMessage } from '../../shared/terminal.ts';
import { isWithin, kindOfPath } from '../common/paths.ts';
import { newMark, ownerVariable } from '../process/process-tree.ts';
import type { Environment } from '../process/run-program.ts';
import type { FromHost, Host, StartHost } from './host-protocol.ts';
import { terminalEnvironment, userShell } from './program.ts';
import { type Place, Tab } from './tab.ts';

interface Dependencies {
  startHost: StartHost;
  /** A shell loads the folder's direnv or mise by its own hook. A named program needs that done for it. */
  environment: (folder: string, isShell: boolean) => Promise<Environment>;
  dataFolder: string;
  onOutput: (output: TerminalOutput) => void;
  onChange: (panels: TerminalPanel[]) => void;
  report: (problem: Problem) => void;
}

export interface NamedProgram {
  /** The tab's label. A session has one tab of each name. */
  name: string;
  path: string;
  args: string[];
  /** Added to the user's environment. */
  env?: Environment;
}

export interface NamedTab {
  id: string;
  /** Resolves once the program and all that it started have gone. There is no code if the tab was closed first. */
  exited: Promise<number | undefined>;
  /** The last lines of output, as plain text. A closed tab has none. */
  tail(lines: number): Promise<string>;
  close(): Promise<void>;
}

/** Every session's terminal tabs. The host process runs only while there is one. */
export class Terminals {
  readonly #deps: Dependencies;
  readonly #tabs = new Map<string, Tab>();
  readonly #layouts = new Map<string, { selectedId: string; hidden: boolean }>();
  readonly #closing = new Set<Promise<void>>();
  #host?: Host;
  #closed = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  panels(): TerminalPanel[] {
    return [...this.#layouts].map(([sessionId, layout]) => ({
      sessionId,
      tabs: this.#tabsOf(sessionId).map((tab) => tab.listing),
      ...layout,
    }));
  }

  /** What runs in the foreground of any tab, or of those in one folder. */
  commands(within?: string): { command: string; folder: string }[] {
    return [...this.#tabs.values()].flatMap(({ listing: { command }, place: { folder } }) =>
      command !== undefined && (within === undefined || isWithin(within, folder)) ? { command, folder } : [],
    );
  }

  /** Opens a tab with the user's shell, shows it, and returns its id. */
  async openShell(place: Place): Promise<string> {
    return (await this.#open(place)).id;
  }

  /** Opens and shows a tab that runs a program, and stays after it has ended. An earlier tab of that name is ended first. */
  async run(place: Place, program: NamedProgram): Promise<NamedTab> {
    await this.#closeAll(this.#tabsOf(place.id).filter(({ name }) => name === program.name));
    const tab = await this.#open(place, program);
    return { id: tab.id, exited: tab.exited, tail: (lines) => tab.tail(lines), close: () => this.#closeAll([tab]) };
  }

  /** Shows a tab, and its session's panel if that was hidden. */
  show(id: string): void {
    const tab = this.#tabs.get(id);
    if (tab) this.#layouts.set(tab.place.id, { selectedId: id, hidden: false });
    this.#announce();
  }

  hide(sessionId: string): void {
    const layout = this.#layouts.get(sessionId);
    if (layout) layout.hidden = true;
    this.#announce();
  }

  fromView(message: ViewMessage): void {
    this.#tabs.get(message.id)?.fromView(message);
  }

  closeTab(id: string): Promise<void> {
    return this.#closeWhere((tab) => tab.id === id);
  }

  closeSession(sessionId: string): Promise<void> {
    return this.#closeAll(this.#tabsOf(sessionId));
  }

  closeFolder(folder: string): Promise<void> {
    return this.#closeWhere(({ place }) => isWithin(folder, place.folder));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#closing, this.#closeWhere(() => true)]);
  }

  async #open(place: Place, named?: NamedProgram): Promise<Tab> {
    const [user, kind] = await Promise.all([this.#deps.environment(place.folder, !named), kindOfPath(place.folder)]);
    if (this.#closed) throw new ProblemError({ message: 'No terminal was opened, since Gatehouse is quitting.' });
    if (kind !== 'folder')
      throw new ProblemError({
        message: `No terminal was opened, since ${place.folder} is gone.`,
        hint: 'Put the folder back, or start a session in another one.',
      });
    const { path, args } = named ?? userShell(user);
    const tab = new Tab({
      place,
      name: named?.name,
      program: { path, args, env: { ...terminalEnvironment(user), ...named?.env }, cwd: place.folder },
      // With the data folder's mark, the next start ends whatever outlives a kill.
      mark: newMark(ownerVariable(this.#deps.dataFolder)),
      host: (this.#host ??= this.#startHost()),
    });
    this.#tabs.set(tab.id, tab);
    try {
      await tab.started;
    } catch (error) {
      await this.#closeAll([tab]);
      throw error;
    }
    this.show(tab.id);
    return tab;
  }

  #startHost(): Host {
    const host = this.#deps.startHost({
      onMessage: (message) => this.#fromHost(message),
      onExit: () => {
        if (this.#host !== host) return;
        this.#host = undefined;
        if (this.#tabs.size === 0) return;
        this.#deps.report({
          message: "The terminal's process ended unexpectedly, so its tabs were closed.",
          hint: 'Open the terminal again.',
        });
        void this.#closeWhere(() => true);
      },
    });
    return host;
  }

  #fromHost(message: FromHost): void {
    const tab = this.#tabs.get(message.id);
    if (!tab) return;
    if (message.kind === 'output') return this.#deps.onOutput(message);
    tab.fromHost(message);
    if (tab.isSpent) void this.#closeAll([tab]);
    else if (message.kind === 'foreground' || message.kind === 'exit') this.#announce();
  }

  #closeWhere(matches: (tab: Tab) => boolean): Promise<void> {
    return this.#closeAll([...this.#tabs.values()].filter(matches));
  }

  async #closeAll(tabs: Tab[]): Promise<void> {
    if (tabs.length === 0) return;
    for (const tab of tabs) this.#remove(tab);
    this.#announce();
    const closing = Promise.all(tabs.map((tab) => tab.close())).then(() => {
      this.#closing.delete(closing);
      if (this.#tabs.size > 0 || this.#closing.size > 0) return;
      const host = this.#host;
      this.#host = undefined;
      host?.stop();
    });
    this.#closing.add(closing);
    await closing;
  }

  #remove(tab: Tab): void {
    const siblings = this.#tabsOf(tab.place.id);
    if (!this.#tabs.delete(tab.id)) return;
    const index = siblings.indexOf(tab);
    const neighbour = siblings[index + 1] ?? siblings[index - 1];
    const layout = this.#layouts.get(tab.place.id);
    if (!neighbour) this.#layouts.delete(tab.place.id);
    else if (layout?.selectedId === tab.id) layout.selectedId = neighbour.id;
  }

  #tabsOf(sessionId: string): Tab[] {
    return [...this.#tabs.values()].filter(({ place }) => place.id === sessionId);
  }

  #announce(): void {
    this.#deps.onChange(this.panels());
  }
}
