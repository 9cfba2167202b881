import * as ast from 'unbash';
import type { Span } from '../../../../shared/action.ts';
import { DiskPaths } from '../disk-paths.ts';
import { changeShell } from './builtins.ts';
import type { Details, Dialect, DiskView, Invocation, Redirection, ShellLine } from './line.ts';
import { programOf } from './options.ts';
import { filesListed, outputOf } from './outputs.ts';
import { asTheDiskFindsIt } from './program-names.ts';
import { SHELL } from './programs.ts';
import { readRedirections } from './redirections.ts';
import { isFolder, Scope } from './scope.ts';
import { evaluate, evaluateQuoted, literal, offWindows, type Unseen, type Word, type WordContext } from './words.ts';
import { unwrap } from './wrappers.ts';

const LONGEST_LINE = 1_000_000;
const MOST_STEPS = 2000;
const MOST_WORDS = 50_000;
const MOST_CHARACTERS = 4 * LONGEST_LINE;
const MOST_FOLDERS = 16;

/** Where a command stands in its line. */
export interface Position {
  scope: Scope;
  shell?: Dialect;
  /** For code in a string, as in `bash -c '…'`: the string's span, used in place of the code's own offsets. */
  within?: Span;
  coveredByWrapper: boolean;
  wrappers: Word[][];
  assignments: Word[];
  /** The earlier stages of its pipe. */
  pipe: Invocation[];
}

/** Each reads a script of its shell into the walker. */
export type OtherShells = Record<Dialect, (walker: Walker, source: string, at: Position) => void>;

interface WalkerOptions {
  view?: DiskView;
  paths?: DiskPaths;
  others?: OtherShells;
}

class TooMuch extends Error {}

/** Walks a parsed line in the order that the shell would. */
export class Walker {
  readonly line: ShellLine = { invocations: [], redirections: [] };
  readonly home: string;
  readonly paths: DiskPaths;
  readonly #others?: OtherShells;
  readonly #view?: DiskView;
  #steps = 0;
  #wordCount = 0;
  #characters = 0;

  constructor(home: string, { view, paths = new DiskPaths(), others }: WalkerOptions) {
    this.paths = paths;
    this.#others = others;
    this.home = home;
    this.#view = view;
  }

  giveUp(why: string, unseen?: Unseen): void {
    this.line.unclear ??= why;
    if (unseen && this.line.unseen !== 'commands') this.line.unseen = unseen;
  }

  get temporary(): string | undefined {
    return this.#view?.temporary;
  }

  step(at: Position): void {
    if (++this.#steps > MOST_STEPS || at.scope.cwds.length > MOST_FOLDERS) throw new TooMuch();
  }

  spend(characters: number): void {
    if ((this.#characters += characters) > MOST_CHARACTERS) throw new TooMuch();
  }

  isFolder(path: string, { scope }: Position): boolean {
    return scope.cwds.every((cwd) => isFolder(this.paths.resolve(cwd, path), this.paths));
  }

  redirect(use: Redirection['use'], file: Word, at: Position, span = file.span, by?: Invocation): void {
    const target = at.shell && !this.paths.windows ? offWindows(file) : file;
    this.line.redirections.push({ use, target, span, by, cwds: at.scope.cwds, coveredByWrapper: at.coveredByWrapper });
  }

  readIn(shell: Dialect, source: string, at: Position): void {
    this.step(at);
    if (this.#others) return this.#others[shell](this, source, { ...at, shell });
    this.line.startsOtherShell = true;
    this.giveUp(`it holds code for ${shell}`, 'commands');
  }

  script(script: ast.ParsedScript | undefined, at: Position): void {
    if (!script || script.errors?.length) {
      this.giveUp(`it is not valid shell (${script?.errors?.[0]?.message ?? 'nested too deeply'})`, 'commands');
      this.line.cutShort = true;
    }
    for (const statement of script?.commands ?? []) this.#node(statement, at);
  }

  /** The invocations that `walk` adds. */
  collect(walk: () => void): Invocation[] {
    const from = this.line.invocations.length;
    walk();
    return this.line.invocations.slice(from);
  }

  /** For code that may or may not run. */
  #maybe(at: Position, walk: (inner: Position) => void): void {
    const scope = at.scope.copy();
    walk({ ...at, scope });
    at.scope.merge(scope);
  }

  #node(node: ast.SyntaxNode | undefined, at: Position): void {
    this.step(at);
    if (!node) return;
    const apart = (): Position => ({ ...at, scope: at.scope.copy() });
    switch (node.type) {
      case 'Statement':
        return this.#node(node.command, node.background ? apart() : at);
      case 'CompoundList':
        return node.commands.forEach((command) => this.#node(command, at));
      case 'BraceGroup':
        return this.#node(node.body, at);
      case 'Subshell':
        return this.#node(node.body, apart());
      case 'Redirected':
        this.#redirects(node.redirects, at);
        return this.#node(node.command, at);
      case 'Command':
        return this.#command(node, at);
      case 'Pipeline':
        return this.#pipeline(node, at);
      case 'AndOr':
        return this.#andOr(node, at);
      case 'If':
        this.#node(node.clause, at);
        return [node.then, ...node.elif.flatMap(({ clause, then }) => [clause, then]), node.else].forEach((branch) =>
          this.#maybe(at, (inner) => this.#node(branch, inner)),
        );
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) this.#words(word, at);
        return node.items.forEach(({ body }) => this.#maybe(at, (inner) => this.#node(body, inner)));
      case 'While':
        return this.#repeated(at, (inner) => {
          this.#node(node.clause, inner);
          this.#node(node.body, inner);
        });
      case 'For':
        return this.#forLoop(node, at);
      case 'TestCommand':
        return this.#test(node.expression, at);
      default:
        this.giveUp(node.type === 'Function' ? 'it defines a function' : 'it uses arithmetic, a menu or a co-process');
        if ('body' in node && typeof node.body === 'object') this.#node(node.body, apart());
    }
  }

  #pipeline({ commands }: ast.Pipeline, at: Position): void {
    if (commands.length === 1) return this.#node(commands[0], at);
    let { pipe } = at;
    // A stage's `cd` or assignment may outlast the pipe, because zsh runs the last stage in the shell itself.
    for (const command of commands)
      pipe = [...pipe, ...this.collect(() => this.#maybe({ ...at, pipe }, (inner) => this.#node(command, inner)))];
  }

  #andOr({ commands: [first, ...rest], operators }: ast.AndOr, at: Position): void {
    const before = at.scope.copy();
    this.#node(first, at);
    const chain = at.scope.copy();
    chain.entered = at.scope.entered;
    for (const [index, command] of rest.entries()) {
      // Lines often enter a scratch folder that they have just made, and `&&` proves that they did.
      const previous = rest[index - 1] ?? first;
      const entered = previous?.type === 'Command' && previous.name?.value === 'cd' && chain.entered;
      if (this.#view && entered && operators[index] === '&&') chain.cwds = entered;
      // Next to `||`, the earlier commands may have failed or been skipped.
      if (operators[index] === '||' || operators[index - 1] === '||') {
        chain.merge(before);
        chain.merge(at.scope);
      }
      this.#node(command, { ...at, scope: chain });
      at.scope.merge(chain);
    }
  }

  /** Walks a loop's body. If that changes a variable, walks it again as the next iteration would see it. */
  #repeated(at: Position, walk: (inner: Position) => void): void {
    const { cwds, variables } = at.scope.copy();
    this.#maybe(at, walk);
    if (at.scope.cwds.length > cwds.length) this.giveUp('it changes folder in a loop', 'files');
    if ([...at.scope.variables].some(([name, value]) => variables.get(name) !== value)) this.#maybe(at, walk);
  }

  #forLoop(node: ast.For, at: Position): void {
    const span = this.#context(at).spanOf(node.name);
    const values = node.wordlist?.flatMap((word) => this.#words(word, at)) ?? [
      { text: '$@', span, unknown: 'one' as const },
    ];
    for (const value of values) {
      const walk = (inner: Position): void => {
        this.invoke([], [{ ...value, text: `${node.name.value}=${value.text}` }], span, inner);
        inner.scope.variables.set(node.name.value, value);
        this.#node(node.body, inner);
      };
      if (value.glob || value.unknown) this.#repeated(at, walk);
      else this.#maybe(at, walk);
    }
  }

  #test(test: ast.TestExpression, at: Position): void {
    if (test.type === 'TestLogical') return test.operands.forEach((operand) => this.#test(operand, at));
    if (test.type === 'TestNot' || test.type === 'TestGroup')
      return this.#test(test.type === 'TestNot' ? test.operand : test.expression, at);
    const words = (test.type === 'TestUnary' ? [test.operand] : [test.left, test.right]).flatMap((word) =>
      this.#words(word, at),
    );
    // These operators evaluate their operands as arithmetic, which can run code.
    if (/^-(eq|ne|lt|le|gt|ge|v)$/.test(test.operator) && words.some(({ text }) => !/^(-?\d+|\$[?#])$/.test(text)))
      this.giveUp('it does arithmetic on variables');
  }

  #context(at: Position): WordContext {
    const { scope, within } = at;
    const [cwd, otherCwd] = scope.cwds;
    const span = within ?? { start: 0, end: 0 };
    const temporary = this.#view?.temporary;
    const inherited = new Map(
      Object.entries({ HOME: this.home, PWD: otherCwd ? undefined : cwd, TMPDIR: this.#view?.tmpdir }),
    );
    return {
      home: this.home,
      temporary,
      giveUp: (why, unseen) => this.giveUp(why, unseen),
      spanOf: ({ pos, end }) => within ?? { start: pos, end },
      variable: (name) => {
        const value = inherited.get(name);
        return scope.variables.get(name) ?? (value === undefined ? undefined : literal(value, span));
      },
      substitute: (script) => {
        const redirections = this.line.redirections.length;
        const inner = {
          ...at,
          scope: scope.copy(),
          wrappers: [],
          pipe: [],
          within: script?.source === undefined ? within : span,
        };
        const output = outputOf(
          this.collect(() => this.script(script, inner)),
          temporary,
        );
        return this.line.redirections.length === redirections ? output : undefined;
      },
    };
  }

  #words(word: ast.Word, at: Position): Word[] {
    return evaluate(word, this.#context(at));
  }

  #assignment(node: ast.Assignment, at: Position): { name: string; value: Word; word: Word } {
    const context = this.#context(at);
    const span = context.spanOf(node);
    if (node.index || node.value.type === 'ArrayValue') this.giveUp('it uses an array');
    const given =
      node.value.type === 'Word'
        ? node.value.parts
          ? evaluateQuoted(node.value.parts, span, context)
          : literal(node.value.value, span)
        : literal('', span);
    const value: Word = node.append || /[=:]~/.test(node.text) ? { ...given, unknown: 'one' } : given;
    return { name: node.name, value, word: { ...value, text: `${node.name}=${value.text}` } };
  }

  #redirects(redirects: readonly ast.Redirection[], at: Position): Word | undefined {
    return readRedirections(redirects, this.#context(at), ({ use, target, span }) =>
      this.redirect(use, target, at, span),
    );
  }

  #command(node: ast.Command, at: Position): void {
    let words: Word[] = [];
    let assigned: { name: string; value: Word; word: Word }[] = [];
    let input: Word | undefined;
    const substituted = this.collect(() => {
      assigned = node.prefix.flatMap((entry) => {
        if (entry.type !== 'Assignment') return [];
        const assignment = this.#assignment(entry, at);
        if (!node.name) at.scope.variables.set(assignment.name, assignment.value);
        return [assignment];
      });
      const written = node.name ? [node.name, ...node.args] : [];
      words = written.flatMap((entry) =>
        entry.type === 'Word' ? this.#words(entry, at) : [this.#assignment(entry, at).word],
      );
      input = this.#redirects(node.redirects, at);
    });
    this.invoke(
      words,
      assigned.map(({ word }) => word),
      this.#context(at).spanOf(node),
      at,
      { input, fedBy: substituted },
    );
  }

  invoke(typed: Word[], own: Word[], span: Span, at: Position, details: Details = {}): void {
    const { input, fedBy: substituted = [] } = details;
    const words = details.cmdlet ? typed : asTheDiskFindsIt(typed, this.paths, at.shell);
    // Loops, variables and wrappers repeat words, so a short line can stand for very many.
    this.#wordCount += words.length;
    for (const { text } of [...words, ...own, ...(input ? [input] : [])]) this.#characters += text.length;
    if (++this.#steps > MOST_STEPS || this.#wordCount > MOST_WORDS || this.#characters > MOST_CHARACTERS)
      throw new TooMuch();
    const [name] = words;
    const assignments = [...at.assignments, ...own];
    if (!name && own.length === 0) return;
    if (!at.coveredByWrapper && (name?.unknown || (name?.glob && name.text !== '[')))
      this.giveUp(
        `only running it tells which program ${name.text} is`,
        /^[\w.+-]+$/.test(programOf(words)) ? undefined : 'commands',
      );
    const wrapping = name && !details.cmdlet ? unwrap(words, input, filesListed(at.pipe)) : undefined;
    const invocation = {
      spellings: words === typed ? undefined : [typed],
      ...details,
      shell: at.shell,
      words,
      assignments,
      cwds: at.scope.cwds,
      span,
      wrappers: at.wrappers,
      coveredByWrapper: at.coveredByWrapper,
      input,
      piped: at.pipe.length > 0 || details.piped === true,
      fedBy: [...at.pipe, ...substituted],
    };
    // A transparent wrapper is left out unless its code is unknown, since `sh -c "$(curl …)"` runs a download.
    if (!wrapping?.transparent || wrapping.script?.unknown) this.line.invocations.push(invocation);
    if (!name || !wrapping) return changeShell(words, at, this.#context(at), this.paths, this.#view);

    const coveredByWrapper = at.coveredByWrapper || wrapping.coversInner === true;
    if (!coveredByWrapper && wrapping.unclear) this.giveUp(wrapping.unclear, wrapping.unseen);
    // These run in the shell itself, so a `cd` inside them lasts.
    const scope = /^(eval|command|builtin|time|noglob)$/.test(name.text) ? at.scope : new Scope(at.scope.cwds);
    if (SHELL.test(name.text)) for (const word of own) scope.export(word);
    const inner = {
      ...at,
      scope,
      coveredByWrapper,
      assignments: wrapping.coversInner ? [] : assignments,
      wrappers: [...at.wrappers, words],
    };
    for (const command of wrapping.commands ?? []) {
      const count = command.findIndex(({ text }) => !/^[A-Za-z_]\w*=/.test(text));
      const split = count < 0 ? command.length : count;
      if (count < 0 && programOf(words) === 'env') this.line.invocations.push({ ...invocation, words: [name] });
      this.invoke(command.slice(split), command.slice(0, split), span, inner, { input, fedBy: substituted });
    }
    const { script } = wrapping;
    if (!coveredByWrapper && (script?.unknown || script?.glob))
      this.giveUp('only running it tells which code it runs', 'commands');
    const within = at.within ?? script?.span;
    if (script && wrapping.dialect) return this.readIn(wrapping.dialect, script.text, { ...inner, within });
    const parsed = script && ast.parse(script.text);
    // What only looked like a command line can be prose.
    if (script && !(wrapping.guessed && parsed?.errors?.length))
      this.script(parsed, { ...inner, within, shell: undefined });
  }
}

/** Finds every program that a line would run and every file that it would redirect. It runs nothing. */
export function parseShell(
  command: string,
  cwd: string,
  home: string,
  { dialect, ...options }: WalkerOptions & { dialect?: Dialect } = {},
): ShellLine {
  const walker = new Walker(home, options);
  try {
    if (command.length > LONGEST_LINE) throw new TooMuch();
    if (command.trim() === '') walker.giveUp('the command is missing');
    if (command.includes('\0')) walker.giveUp('it holds a null character', 'commands');
    const at = { scope: new Scope([cwd]), coveredByWrapper: false, wrappers: [], assignments: [], pipe: [] };
    if (dialect) walker.readIn(dialect, command, at);
    else walker.script(ast.parse(command), at);
  } catch (error) {
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    walker.giveUp('it is too long or too deeply nested', 'commands');
    walker.line.cutShort = true;
  }
  return walker.line;
}
