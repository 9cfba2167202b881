import serialize from '@xterm/addon-serialize';
import unicode from '@xterm/addon-unicode11';
import headless, { type Terminal } from '@xterm/headless';
import { SCROLLBACK_LINES, type TerminalColours, type TerminalSize } from '../../../shared/terminal.ts';
import { trackOtherModes } from './other-modes.ts';

/** A reset, and then the mode that holds drawing back until the screen is complete. */
const BEGIN_SNAPSHOT = '\x1bc\x1b[?25h\x1b[?2026h';
const END_SNAPSHOT = '\x1b[?2026l';
const ALTERNATE_SCREEN = '\x1b[?1049h';
// eslint-disable-next-line no-control-regex -- an escape sequence that has begun and not ended
const UNFINISHED = /\x1b(\[[ -?]*|[\]P_][^\x07\x1b]*|[ -/]*)$/;
const MOST_UNFINISHED_CHARS = 4096;
const COLOUR_QUERIES = { foreground: 10, background: 11 } as const;

/** What a tab shows, whether or not a page draws it. It also answers what programs ask of their terminal. */
export class Screen {
  colours?: TerminalColours;
  readonly #terminal: Terminal;
  readonly #serializer = new serialize.SerializeAddon();
  readonly #otherModes: () => string;
  #unfinished = '';

  constructor(size: TerminalSize, reply: (data: string) => void) {
    this.#terminal = new headless.Terminal({
      ...size,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.loadAddon(new unicode.Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    this.#otherModes = trackOtherModes(this.#terminal);
    this.#terminal.onData(reply);
    for (const name of ['foreground', 'background'] as const)
      this.#terminal.parser.registerOscHandler(COLOUR_QUERIES[name], (data) => {
        const channels = this.colours?.[name].match(/\w\w/g)?.map((hex) => hex + hex);
        if (data === '?' && channels) reply(`\x1b]${COLOUR_QUERIES[name]};rgb:${channels.join('/')}\x1b\\`);
        return true;
      });
  }

  write(data: string, onParsed: () => void): void {
    this.#terminal.write(data, () => {
      this.#unfinished = UNFINISHED.exec((this.#unfinished + data).slice(-MOST_UNFINISHED_CHARS))?.[0] ?? '';
      onParsed();
    });
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.resize(cols, rows);
  }

  /** Output that brings any terminal of this size to the same state, from which later output can go on. */
  snapshot(): string {
    // The addon would start the alternate screen in the colours that are current at its end.
    const content = this.#serializer.serialize().replace(ALTERNATE_SCREEN, `\x1b[0m${ALTERNATE_SCREEN}`);
    return BEGIN_SNAPSHOT + content + this.#otherModes() + END_SNAPSHOT + this.#unfinished;
  }

  /** The last lines as plain text. A line that the screen wrapped counts as one. */
  tail(count: number): string {
    const buffer = this.#terminal.buffer.active;
    let text = '';
    for (let y = 0; y < buffer.length; y++)
      text += `${buffer.getLine(y)?.translateToString(true)}${buffer.getLine(y + 1)?.isWrapped ? '' : '\n'}`;
    return text.trimEnd().split('\n').slice(-count).join('\n');
  }
}
