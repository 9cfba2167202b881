// The value of a PowerShell expression, and what working it out would do.
import type { Span } from '../../../../shared/action.ts';
import { readsEnvironment } from '../shell/harmless.ts';
import type { Position, Walker } from '../shell/parse.ts';
import { literal, type Word } from '../shell/words.ts';
import { pathWord } from '../windows/files.ts';
import { isPlainMethod, isPlainStatic, isPlainType, methodInBash } from './members.ts';
import type { Expression, Statement } from './syntax.ts';
import { asArguments, derived, isKnown, together, unknownValue, type Value } from './values.ts';

/** PowerShell's own variables, which steer it. Those that only say how much to print can be set freely. */
const STEERS_THE_SHELL = new RegExp(
  `^(${[
    String.raw`ps(?!nativecommanduseerror)\w*|(confirm|whatif)preference|ofs|home|pwd|host|profile|executioncontext`,
    '_|input|args|this|matches|foreach|switch|error|lastexitcode|myinvocation|stacktrace',
    'true|false|pid|shellid|is(linux|macos|windows|coreclr)',
  ].join('|')})$`,
);
const CONSTANTS = new Map(Object.entries({ true: 'True', false: 'False' }));

export abstract class Expressions {
  protected readonly walker: Walker;
  readonly #source: string;
  /** A scope holds one word for each variable, and replaces it where branches disagree. */
  readonly #values = new WeakMap<Word, Value>();

  constructor(walker: Walker, source: string) {
    this.walker = walker;
    this.#source = source;
  }

  protected abstract statements(body: Statement[], at: Position): Value;

  protected spanOf({ start, end }: Span, { within }: Position): Span {
    return within ?? { start, end };
  }

  protected textOf({ start, end }: Span): string {
    return this.#source.slice(start, Math.min(end, start + 1000));
  }

  protected remember(name: string, value: Value, span: Span, at: Position): void {
    const key = literal(name, span);
    this.#values.set(key, value);
    at.scope.variables.set(name, key);
  }

  protected assign(target: Expression, value: Value, span: Span, at: Position): void {
    if (target.type === 'variable' && /^env:\w+$/.test(target.name)) {
      const word = this.joined([literal(`${target.name.slice(4).toUpperCase()}=`, span)], [value], span);
      this.walker.invoke([literal('export', span), word], [], span, { ...at, scope: at.scope.copy() });
      return this.remember(target.name, { kind: 'text', words: [this.joined([], [value], span)] }, span, at);
    }
    if (target.type === 'variable' && /^\w+$/.test(target.name) && !STEERS_THE_SHELL.test(target.name))
      return this.remember(target.name, value, span, at);
    // Codex starts each command by setting this.
    if (!/^\[(system\.)?console\]::(in|out)putencoding$/i.test(this.textOf(target)))
      this.walker.giveUp(`it sets ${this.textOf(target)}`, 'commands');
  }

  /** One word of these, and then of each value as text. */
  protected joined(first: Word[], values: Value[], span: Span): Word {
    const lists = [...first.map((word) => [word]), ...values.map(asArguments)];
    const text = lists.map((words) => words.map((word) => word.text).join(' ')).join('');
    this.walker.spend(text.length);
    const variables = lists.flat().flatMap((word) => word.variables ?? []);
    return lists.flat().every(isKnown) ? { text, span } : { text, span, unknown: 'one', variables };
  }

  protected evaluate(node: Expression, at: Position): Value {
    const span = this.spanOf(node, at);
    const each = (nodes: Expression[]): Value[] => nodes.map((inner) => this.evaluate(inner, at));
    switch (node.type) {
      case 'text':
        return { kind: 'text', words: [literal(node.value, span)] };
      case 'template':
        return { kind: 'text', words: [this.joined([], each(node.parts), span)] };
      case 'variable':
        return this.#variable(node.name, this.textOf(node), span, at);
      case 'list':
        return this.limited(together(each(node.items)));
      case 'group':
        return this.statements(node.body, at);
      case 'table':
        this.statements(node.entries, at);
        return unknownValue(this.textOf(node), span);
      case 'block':
        this.walker.giveUp('it keeps code for later', 'commands');
        this.statements(node.body, { ...at, scope: at.scope.copy() });
        return unknownValue('{}', span);
      case 'type':
        if (!isPlainType(node.name)) this.walker.giveUp(`it uses the type ${node.name}`, 'commands');
        return derived(node.operand && this.evaluate(node.operand, at), this.textOf(node), span);
      case 'member':
        return this.#member(node, span, at);
      case 'operation':
        return this.#operation(node, span, at);
    }
  }

  /** Lists that hold each other can double at every step. */
  protected limited(value: Value): Value {
    this.walker.spend(value.words.length * 10);
    return value;
  }

  #variable(name: string, written: string, span: Span, at: Position): Value {
    if (name === 'null') return { kind: 'text', words: [] };
    const [cwd, otherCwd] = at.scope.cwds;
    const { home, temporary } = this.walker;
    const key = at.scope.variables.get(name);
    if (key) return this.#values.get(key) ?? unknownValue(written, span);
    const known = /^(home|env:(home|userprofile))$/.test(name)
      ? home
      : /^env:te?mp$/.test(name)
        ? temporary
        : name === 'pwd' && !otherCwd
          ? cwd
          : CONSTANTS.get(name);
    if (known !== undefined) return { kind: 'text', words: [literal(known, span)] };
    if (name.startsWith('env:')) {
      const word: Word = { text: written, span, unknown: 'one', variables: [name.slice(4).toUpperCase()] };
      // An expression can print it without any command.
      if (readsEnvironment([word])) this.walker.invoke([literal('echo', span), word], [], span, at);
      return { kind: 'text', words: [word] };
    }
    // `${C:\file}` reads a file, and `$function:name` is code.
    if (!/^(\w+|\?)$/.test(name)) this.walker.giveUp(`it uses ${written}`, 'commands');
    return unknownValue(written, span, /^(\?|lastexitcode)$/.test(name) ? 'text' : 'any');
  }

  #operation(node: Expression & { type: 'operation' }, span: Span, at: Position): Value {
    const { operators, operands } = node;
    // What follows `-and` or `-or` may not be worked out.
    const scope = at.scope.copy();
    const values = operands.map((operand) => this.evaluate(operand, { ...at, scope }));
    at.scope.merge(scope);
    const result = unknownValue(this.textOf(node), span, values.every(({ kind }) => kind === 'text') ? 'text' : 'any');
    if (operators.includes('-as')) this.walker.giveUp('it converts a value with -as', 'commands');
    if (operands[0] && /^(\+\+|--)$/.test(operators[0] ?? '')) this.assign(operands[0], result, span, at);
    return operators.some((operator) => /^-(join|f)$/.test(operator)) && operators.length === 1
      ? { ...result, kind: 'text' }
      : result;
  }

  #member(node: Expression & { type: 'member' }, span: Span, at: Position): Value {
    const { target, name, isStatic, args } = node;
    const owner = this.evaluate(target, at);
    const given = (args ?? []).flatMap((arg) => asArguments(this.evaluate(arg, at)));
    const plain = isStatic
      ? target.type === 'type' && isPlainStatic(target.name, name)
      : !args || isPlainMethod(name, owner.kind === 'text');
    if (!plain) {
      this.walker.giveUp(`it calls ${this.textOf(node)}`, 'commands');
      const command = methodInBash(name, target.type === 'type' ? target.name : undefined);
      const operands = command ? given.slice(0, 1) : given;
      const words = (command ?? [`.${name}`]).map((text) => literal(text, span));
      const files = operands.map((word) => (word.text.includes('://') ? word : pathWord(word, undefined)));
      this.walker.invoke([...words, ...files], [], span, at, { fedBy: [...this.walker.line.invocations] });
      return unknownValue(this.textOf(node), span);
    }
    if (owner.kind === 'files' && name === 'fullname') return { kind: 'text', words: owner.words };
    const isText = isStatic || args !== undefined || (owner.kind !== 'any' && /^(name|length|count|line)$/.test(name));
    return unknownValue(this.textOf(node), span, isText && name !== 'getenumerator' ? 'text' : 'any');
  }
}
