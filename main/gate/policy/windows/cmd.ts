// Reads a line for cmd.exe: simple commands, joined by `&`, `&&`, `||` and `|`. Anything more is not understood.
import { existsSync } from 'node:fs';
import type { Span } from '../../../../shared/action.ts';
import type { Invocation } from '../shell/line.ts';
import type { Position, Walker } from '../shell/parse.ts';
import { literal, type Word } from '../shell/words.ts';
import { splitCommandLine } from './command-line.ts';
import { filesBelow, pathWord } from './files.ts';
import { runProgram } from './programs.ts';

const TOKEN = /\d?>&\d|(?:(?<![^\s&|])\d)?(?:>>?|<)|&&?|\|\|?|\r?\n|[ \t]+|(?:"[^"\n]*"?|\^[^\n]?|[^ \t\r\n"^&|<>])+/g;
const BUILTIN =
  /^(echo|cd|chdir|pushd|dir|type|del|erase|rd|rmdir|md|mkdir|copy|move|ren|rename|set|cls|ver|exit)(?=$|[/\\,;=:(+[\]]|\.(?!\w))/i;
const NOT_SIMPLE = /^(\(|(if|for|call|start|goto|popd|mklink|path|setlocal|assoc|ftype|rem)\b(?![-\w])|[a-z]:$|:)/i;
const BUILTIN_OPTION = /^\/(-?[a-z\d]|[aot][-:a-z]+)$/;
const PROGRAM_ENDINGS = ['.com', '.exe', '.bat', '.cmd', '.vbs', '.vbe', '.js', '.jse', '.wsf', '.wsh', '.msc'];
/** The bash command that each builtin amounts to, where that has another name. */
const IN_BASH: Record<string, string> = {
  dir: 'ls',
  type: 'cat',
  del: 'rm',
  erase: 'rm',
  rd: 'rmdir',
  md: 'mkdir',
  copy: 'cp',
  move: 'mv',
  ren: 'mv',
  rename: 'mv',
};

const unescaped = (token: string): string => token.replace(/("[^"]*"?)|\^(.?)/g, '$1$2');
const outsideQuotes = (text: string): string => text.replace(/"[^"]*"/g, '_');

class CmdLine {
  readonly #walker: Walker;
  readonly #span: Span;

  constructor(walker: Walker, span: Span) {
    this.#walker = walker;
    this.#span = span;
  }

  read(line: string, at: Position): void {
    const known = line.replace(/%USERPROFILE%/gi, () => this.#walker.home);
    // A variable's value is put in before the line is read, so it can hold commands.
    if (/%[^%\s]+%|%[^%:~]*[:~][^%]*%/.test(known))
      this.#walker.giveUp('cmd puts a variable into the line', 'commands');
    if (/\^$|[\r\n]/.test(known.trim())) this.#walker.giveUp('cmd is given more than one line', 'commands');
    let tokens: string[] = [];
    let pipe: Invocation[] = [];
    let certain = true;
    for (const token of [...(known.match(TOKEN) ?? []), '&']) {
      if (!/^(&&?|\|\|?|\r?\n)$/.test(token)) {
        if (token.trim()) tokens.push(token);
        continue;
      }
      // A command after `&&` or `||` may be skipped, and one in a pipe has a shell of its own, which reads it again.
      const piped = token === '|' || pipe.length > 0;
      if (piped && tokens.some((each) => each.includes('^'))) this.#walker.giveUp('cmd reads it twice', 'commands');
      const scope = certain && !piped ? at.scope : at.scope.copy();
      const ran = this.#walker.collect(() => this.#command(tokens, { ...at, scope, pipe: [...at.pipe, ...pipe] }));
      at.scope.merge(scope);
      tokens = [];
      pipe = token === '|' ? [...pipe, ...ran] : [];
      certain = token !== '&&' && token !== '||';
    }
  }

  #words(...texts: string[]): Word[] {
    return texts.map((text): Word => {
      const variables = [...text.matchAll(/%(\w+)%/g)].map(([, name = '']) => name.toUpperCase());
      return variables.length > 0 ? { text, span: this.#span, unknown: 'many', variables } : literal(text, this.#span);
    });
  }

  #redirect(operator: string, file: string, at: Position): void {
    if (/^$|[,;=]/.test(outsideQuotes(file))) this.#walker.giveUp('a redirection is unclear', 'files');
    for (const word of /^nul:?$/i.test(file) ? [] : this.#words(file.replaceAll('"', '')))
      this.#walker.redirect(operator.endsWith('<') ? 'read' : 'write', pathWord(word, undefined), at);
  }

  #command(tokens: string[], at: Position): void {
    this.#walker.step(at);
    const texts: string[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] ?? '';
      if (/^\d?(>>?|<)$/.test(token)) this.#redirect(token, unescaped(tokens[++index] ?? ''), at);
      else if (!/^\d?>&\d$/.test(token)) texts.push(unescaped(token));
    }
    const [written, ...rest] = texts;
    const first = written?.replace(/^@+/, '');
    if (first === undefined) return;
    const builtin = BUILTIN.exec(first)?.[0];
    if (builtin) return this.#builtin(builtin.toLowerCase(), [first.slice(builtin.length), ...rest].join(' '), at);
    if (!first || NOT_SIMPLE.test(first) || /[,;=/]/.test(outsideQuotes(first))) {
      this.#walker.giveUp(`cmd's ${first.slice(0, 30)} is not a simple command`, 'commands');
      this.#walker.line.cutShort = true;
    }
    const name = first.replaceAll('"', '');
    const words = this.#words(this.#isHere(name, at) ? `./${name}` : name, ...splitCommandLine(rest.join(' ')));
    runProgram(this.#walker, words, this.#span, at);
  }

  /** cmd looks for a program in its own folder before the PATH. */
  #isHere(name: string, { scope }: Position): boolean {
    const { paths } = this.#walker;
    const endings = name.includes('.') ? ['', ...PROGRAM_ENDINGS] : PROGRAM_ENDINGS;
    const holds = (cwd: string): boolean =>
      paths.isRemote(cwd) || endings.some((ending) => existsSync(paths.path.join(cwd, name + ending)));
    return !/[\\/]/.test(name) && scope.cwds.some(holds);
  }

  #builtin(name: string, rest: string, at: Position): void {
    const pieces = rest.match(/\/[^\s,;=/"]*|(?:"[^"]*"?|[^\s,;=/"])+/g) ?? [];
    const command = this.#inBash(name, rest.trim(), pieces, at);
    this.#walker.invoke(command, [], this.#span, at, { spellings: [this.#words(name, ...pieces)] });
  }

  #inBash(name: string, rest: string, pieces: string[], at: Position): Word[] {
    if (/^(echo|cls|ver|exit)$/.test(name)) return this.#words('echo', rest);
    if (name === 'set')
      return rest.includes('=') ? this.#words('export', rest.replace(/^"(.*)"$/, '$1')) : this.#words('set');
    const flags = pieces.filter((piece) => piece.startsWith('/')).map((flag) => flag.toLowerCase());
    const operands = pieces.filter((piece) => !piece.startsWith('/')).map((piece) => piece.replaceAll('"', ''));
    const files = this.#words(...operands).map((word) => pathWord(word, /[*?]/));
    // `type src/a` takes `/a` for an option, and `copy a+b c` joins files.
    if (/[^\s/]{2}\/|\+/.test(outsideQuotes(rest)) || !flags.every((flag) => BUILTIN_OPTION.test(flag)))
      this.#walker.giveUp(`${name} has options that Gatehouse does not know`, 'files');
    if (/^(cd|chdir|pushd)$/.test(name))
      return files.length > 0 ? [...this.#words('cd', '--'), ...files] : this.#words('pwd');
    const deep = flags.includes('/s');
    const program = IN_BASH[name] ?? name;
    const [from, to] = files;
    if (program === 'rm' && deep) return [...this.#words('rm', '--'), ...files.map((file) => filesBelow(file))];
    // Given a folder, `del` deletes the files in it.
    if (program === 'rmdir' ? deep : program === 'rm' && files.some((file) => this.#walker.isFolder(file.text, at)))
      return [...this.#words('rm', '-r', '--'), ...files];
    if (name.startsWith('ren') && from && to)
      return [
        ...this.#words('mv', '--'),
        from,
        ...this.#words(from.text.slice(0, from.text.lastIndexOf('/') + 1) + to.text),
      ];
    return [...this.#words(program, '--'), ...files, ...(/^(cp|mv)$/.test(program) && !to ? this.#words('.') : [])];
  }
}

export function readCmd(walker: Walker, line: string, at: Position): void {
  new CmdLine(walker, at.within ?? { start: 0, end: line.length }).read(line, at);
}
