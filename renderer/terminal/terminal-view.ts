import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { MOST_COLUMNS, MOST_ROWS, SCROLLBACK_LINES, type TerminalSize } from '../../shared/terminal.ts';
import { bridge, fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { hasMod, MOD } from '../ui/format.ts';
import { offerKey } from './keys.ts';
import { useTerminalFocus } from './panels.ts';
import { leaveQueriesToMain } from './queries.ts';
import { openWithStrictStyles } from './strict-styles.ts';
import { currentTheme, terminalFont } from './theme.ts';

/** xterm lets other work in only between two writes. */
const WRITE_CHARS = 1024;

interface Options {
  sessionId: string;
  tabId: string;
  onSelection: (selecting: boolean) => void;
}

type Links = Record<'activate' | 'hover' | 'leave', (event: MouseEvent, url: string) => void>;

/** A link's text can differ from its address, so the address is shown before a click opens it. */
const linksIn = (parent: HTMLElement): Links => ({
  activate(event, url) {
    if (hasMod(event)) fireAndForget('openLink', url);
  },
  hover: (_, url) => parent.setAttribute('title', `${MOD} click opens ${url}`),
  leave: () => parent.removeAttribute('title'),
});

/** Draws one tab, and sends it the keys. Main keeps the screen, so a view can be thrown away at any time. */
export class TerminalView {
  readonly #id: string;
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #cleanUps: (() => void)[] = [];

  constructor(parent: HTMLElement, { sessionId, tabId: id, onSelection }: Options) {
    const links = linksIn(parent);
    const terminal = new Terminal({
      fontFamily: terminalFont(),
      fontSize: 12,
      lineHeight: 1.2,
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5,
      screenReaderMode: useApp.getState().screenReader,
      macOptionClickForcesSelection: true,
      linkHandler: links,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#id = id;
    this.#terminal = terminal;
    terminal.loadAddon(this.#fit);
    terminal.loadAddon(new Unicode11Addon());
    terminal.loadAddon(new WebLinksAddon(links.activate, links));
    terminal.unicode.activeVersion = '11';
    leaveQueriesToMain(terminal);
    this.#followScheme();
    this.#cleanUps.push(openWithStrictStyles(terminal, parent));

    terminal.attachCustomKeyEventHandler((event) =>
      offerKey(event, {
        sessionId,
        tabId: id,
        selection: () => terminal.getSelection(),
        takeSelection: () => this.takeSelection(),
        type: (data) => terminal.input(data),
      }),
    );
    terminal.onData((data) => bridge.terminal.send({ kind: 'input', id, data }));
    terminal.onBinary((data) => bridge.terminal.send({ kind: 'input', id, data, binary: true }));
    terminal.onSelectionChange(() => onSelection(terminal.hasSelection()));
    // When the whole window loses the focus, the terminal is still where the next key goes.
    const noteFocus = (): void => useTerminalFocus.setState({ held: document.activeElement === terminal.textarea });
    for (const type of ['focus', 'blur']) terminal.textarea?.addEventListener(type, noteFocus);

    this.#cleanUps.push(
      bridge.terminal.listen((output) => {
        if (output.id === id) this.#draw(output.data);
      }),
    );
    bridge.terminal.send({ kind: 'watch', id, size: this.#fitToParent() });
    terminal.onResize((size) => bridge.terminal.send({ kind: 'resize', id, size }));
    const observer = new ResizeObserver(() => this.#fitToParent());
    observer.observe(parent);
    this.#cleanUps.push(() => observer.disconnect());
  }

  focus(): void {
    this.#terminal.focus();
  }

  takeSelection(): string {
    const text = this.#terminal.getSelection();
    this.#terminal.clearSelection();
    return text;
  }

  dispose(): void {
    bridge.terminal.send({ kind: 'unwatch', id: this.#id });
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#terminal.dispose();
    useTerminalFocus.setState({ held: false });
  }

  #draw(text: string): void {
    for (let at = 0; at < text.length; at += WRITE_CHARS) this.#terminal.write(text.slice(at, at + WRITE_CHARS));
    // A hidden window has no frames, so it asks for nothing until it is seen again.
    this.#terminal.write('', () => requestAnimationFrame(() => bridge.terminal.send({ kind: 'drawn', id: this.#id })));
  }

  #fitToParent(): TerminalSize {
    const { cols, rows } = this.#fit.proposeDimensions() ?? this.#terminal;
    const size = { cols: Math.min(cols, MOST_COLUMNS), rows: Math.min(rows, MOST_ROWS) };
    // Lines are wrapped anew, which would leave the selection on other text.
    if (size.cols !== this.#terminal.cols) this.#terminal.clearSelection();
    this.#terminal.resize(size.cols, size.rows);
    return size;
  }

  #followScheme(): void {
    const apply = (): void => {
      const theme = currentTheme();
      const { foreground, background } = theme;
      this.#terminal.options.theme = theme;
      bridge.terminal.send({ kind: 'colours', id: this.#id, colours: { foreground, background } });
    };
    const dark = matchMedia('(prefers-color-scheme: dark)');
    dark.addEventListener('change', apply);
    this.#cleanUps.push(() => dark.removeEventListener('change', apply));
    apply();
  }
}
