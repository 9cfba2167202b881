// Works out what a terminal would be left showing. xterm could too, but it would keep 12 bytes for each cell of 5 MB.
/* eslint-disable no-control-regex */
import { splitLongLine } from './lines.ts';
import { finish, type Steps } from './steps.ts';

const TOKEN =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]?|[\0-\x08\x0b-\x1f\x7f]|([^\0-\x08\x0b-\x1f\x7f]+)/g;
const COLOUR = /\x1b\[[\d;:]*m/g;
/** Any control but a tab and a colour. */
const MOVES = /[\0-\x08\x0b-\x1a\x1c-\x1f\x7f]|\x1b(?!\[[\d;:]*m)/;
const RESET = '\x1b[0m';
const MOST_STYLE_CHARS = 100;
const FURTHEST_COLUMN = 1000;
const LONG_LINE = 1000;

/** `style` is the colour codes that are in force. */
interface Run {
  text: string;
  style: string;
}

export const withoutColours = (row: string): string => row.replace(COLOUR, '');

function styleAfter(style: string, code: string): string {
  if (/^\x1b\[0*m/.test(code)) return '';
  const all = /^\x1b\[0+;/.test(code) ? code : style.replace(code, '') + code;
  return all.length > MOST_STYLE_CHARS ? all.slice(all.indexOf('\x1b', 1)) : all;
}

function* runsOf(row: string): Generator<Run> {
  let style = '';
  for (const [token, , , text] of row.matchAll(TOKEN)) {
    if (text) yield { text, style };
    else style = styleAfter(style, token);
  }
}

function slice(runs: Run[], from: number, to = Infinity): Run[] {
  let start = 0;
  return runs.flatMap(({ text, style }) => {
    const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
    start += text.length;
    return part ? { text: part, style } : [];
  });
}

const written = ({ text, style }: Run): string => (style ? style + text + RESET : text);

class Screen {
  /** A line stays a string until the cursor edits it. */
  readonly lines: (string | Run[])[] = [];
  #row = 0;
  #column = 0;
  /** Of the line that the cursor is in. */
  #width = 0;
  #style = '';

  *writeLine(line: string): Steps<void> {
    if (this.#row >= this.lines.length && !MOVES.test(line)) {
      this.lines[this.#row] = this.#style + line;
      if (line.includes('\x1b')) yield* this.#followColours(line);
    } else {
      this.#goTo(this.#row);
      for (const [token, count = '', command, text] of line.matchAll(TOKEN)) {
        if (text) this.#print(text);
        else this.#obey(command ?? (token.length === 1 ? token : ''), parseInt(count) || 0, token);
        yield;
      }
    }
    this.#row++;
    this.#column = 0;
    yield;
  }

  *#followColours(line: string): Steps<void> {
    for (const [code] of line.matchAll(COLOUR)) {
      this.#style = styleAfter(this.#style, code);
      yield;
    }
  }

  get #runs(): Run[] {
    return this.lines[this.#row] as Run[];
  }

  #goTo(row: number): void {
    this.#row = Math.max(0, Math.min(row, this.lines.length));
    const line = this.lines[this.#row] ?? [];
    this.#replace(typeof line === 'string' ? runsOf(line) : line);
  }

  #replace(runs: Iterable<Run>): void {
    this.lines[this.#row] = [];
    this.#width = 0;
    for (const run of runs) this.#append(run);
  }

  /** Runs of one style are joined, or each step of a spinner would cost more than the last. */
  #append({ text, style }: Run): void {
    const last = this.#runs.at(-1);
    if (last?.style === style && last.text.length < LONG_LINE) last.text += text;
    else this.#runs.push({ text, style });
    this.#width += text.length;
  }

  #truncate(width: number): void {
    for (let last = this.#runs.at(-1); last && this.#width > width; last = this.#runs.at(-1)) {
      const kept = Math.max(0, last.text.length - (this.#width - width));
      this.#width -= last.text.length - kept;
      last.text = last.text.slice(0, kept);
      if (kept === 0) this.#runs.pop();
    }
  }

  #print(text: string): void {
    const run = { text, style: this.#style };
    const end = this.#column + text.length;
    if (this.#column > this.#width) this.#append({ text: ' '.repeat(this.#column - this.#width), style: '' });
    if (end < this.#width) {
      this.#replace([...slice(this.#runs, 0, this.#column), run, ...slice(this.#runs, end)]);
    } else {
      this.#truncate(this.#column);
      this.#append(run);
    }
    this.#column = end;
  }

  #obey(command: string, count: number, token: string): void {
    const steps = Math.min(count || 1, FURTHEST_COLUMN);
    if (command === 'm' && !MOVES.test(token)) this.#style = styleAfter(this.#style, token);
    if (command === '\r' || command === 'E' || command === 'F') this.#column = 0;
    if (command === '\b' || command === 'D') this.#column = Math.max(0, this.#column - steps);
    if (command === 'C') this.#column = Math.max(this.#column, Math.min(this.#column + steps, FURTHEST_COLUMN));
    if (command === 'G') this.#column = steps - 1;
    if (command === 'A' || command === 'F') this.#goTo(this.#row - steps);
    if (command === 'B' || command === 'E') this.#goTo(this.#row + steps);
    if (command === 'K' && count === 1)
      this.#replace([{ text: ' '.repeat(this.#column + 1), style: '' }, ...slice(this.#runs, this.#column + 1)]);
    else if (command === 'K') this.#truncate(count === 2 ? 0 : this.#column);
    // Clearing the whole screen is passed over, since a terminal would keep that in its history.
    if (command === 'J' && count === 0) {
      this.lines.length = this.#row + 1;
      this.#truncate(this.#column);
    }
  }
}

function* cut(runs: Iterable<Run>): Generator<string> {
  let row = '';
  for (const { text, style } of runs) {
    for (const piece of splitLongLine(text)) {
      if (row.length >= LONG_LINE) {
        yield row;
        row = '';
      }
      row += written({ text: piece, style });
    }
  }
  yield row;
}

function splitIntoRows(line: string | Run[]): Iterable<string> {
  if (typeof line !== 'string') return cut(line);
  return line.length > LONG_LINE ? cut(runsOf(line)) : [line];
}

/** Rows short enough to lay out quickly. The only codes left are colours, and each row has all that it needs. */
export function* parseOutput(output: string): Steps<string[]> {
  const screen = new Screen();
  for (const line of output.split(/\r?\n/)) yield* screen.writeLine(line);
  const rows: string[] = [];
  for (const line of screen.lines) {
    for (const row of splitIntoRows(line)) {
      rows.push(row);
      yield;
    }
  }
  return rows.slice(0, rows.findLastIndex((row) => withoutColours(row).trim() !== '') + 1);
}

export const terminalRows = (output: string): string[] => finish(parseOutput(output));
