// PowerShell's expression mode: values, members and operators.
import { Scanner } from './scanner.ts';
import { type Expression, type Statement, statementOf } from './syntax.ts';

const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgt]b)?(?=[\s)\]},;|+*/%-]|\.\.|$)/iy;
const TYPE = /\[[a-z][\w.]*(?:\[\])?\]/iy;
const UNARY = /!|,|\+\+|--|-(?:not|bnot|join|split)(?![\w-])|[-+](?=[\d$(])/iy;
const BINARY =
  /\.\.|[+*/%](?![=+>])|-(?![-=a-z])|-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|b?(?:and|x?or)|join|is(?:not)?|as|f|sh[lr])(?![\w-])/iy;
const STARTS_VALUE = /[$(@['"\u2018-\u201E]/y;

export abstract class ExpressionGrammar extends Scanner {
  protected abstract statement(): Statement;
  protected abstract pipelineChain(): Statement;

  protected get atExpression(): boolean {
    return [STARTS_VALUE, NUMBER, /[{!,+-]/y].some((pattern) => this.peek(pattern));
  }

  protected expression(): Expression {
    const start = this.at;
    const operands = [this.#unary()];
    const operators: string[] = [];
    for (;;) {
      this.skipBlanks();
      const operator = this.take(',') ?? this.take(BINARY);
      if (!operator) break;
      operators.push(operator.toLowerCase());
      this.skipLines();
      operands.push(this.#unary());
    }
    const span = { start, end: operands.at(-1)?.end ?? start };
    if (operands[0] && operators.length === 0) return operands[0];
    return operators.every((operator) => operator === ',')
      ? { type: 'list', items: operands, ...span }
      : { type: 'operation', operators, operands, ...span };
  }

  protected block(): Statement[] {
    this.skipLines();
    this.expect('{');
    return this.statementsUntil('}');
  }

  protected parenthesized(): Statement {
    this.skipLines();
    this.expect('(');
    this.skipLines();
    const inner = this.pipelineChain();
    this.skipLines();
    this.expect(')');
    return inner;
  }

  /** A value that can also be a command's argument, with its members and indexes. */
  protected value(): Expression | undefined {
    const primary = this.#primary();
    return primary && this.#members(primary);
  }

  #unary(): Expression {
    const start = this.at;
    const operator = this.take(UNARY);
    if (operator) {
      this.skipBlanks();
      return { type: 'operation', operators: [operator], operands: [this.#unary()], start, end: this.at };
    }
    const number = this.take(NUMBER);
    if (number) {
      const digits: Expression = { type: 'text', value: number, start, end: this.at };
      // As text, `0x10` is 16.
      return /^(0|[1-9]\d{0,8})$/.test(number) ? digits : { ...digits, type: 'operation', operators: [], operands: [] };
    }
    const name = this.take(TYPE)?.slice(1, -1).toLowerCase();
    if (name) {
      if (this.peek(/::/y)) return this.#members({ type: 'type', name, start, end: this.at });
      this.skipBlanks();
      const operand = this.peek(STARTS_VALUE) || this.peek(NUMBER) ? this.#unary() : undefined;
      return { type: 'type', name, operand, start, end: this.at };
    }
    const value = this.value() ?? this.fail();
    const step = this.take(/\+\+|--/y);
    return step ? { type: 'operation', operators: [step], operands: [value], start, end: this.at } : value;
  }

  #primary(): Expression | undefined {
    const start = this.at;
    if (this.take(/[$@]\(/y)) return { type: 'group', body: this.statementsUntil(')'), start, end: this.at };
    if (this.peek(/\(/y)) return { type: 'group', body: [this.parenthesized()], start, end: this.at };
    if (this.peek(/\{/y)) return { type: 'block', body: this.block(), start, end: this.at };
    if (this.take('@{')) return { type: 'table', entries: this.#entries(), start, end: this.at };
    return this.string() ?? this.variable();
  }

  #entries(): Statement[] {
    const entries: Statement[] = [];
    for (;;) {
      do this.skipLines();
      while (this.take(';'));
      if (this.take('}')) return entries;
      if (!this.take(/[a-z_]\w*/iy)) entries.push(statementOf(this.string() ?? this.fail()));
      this.skipBlanks();
      this.expect('=');
      this.skipLines();
      entries.push(this.statement());
      this.skipBlanks();
      if (!this.peek(/[;\r\n}]/y)) this.fail();
    }
  }

  #members(first: Expression): Expression {
    const { start } = first;
    for (let target = first; ;) {
      const access = this.take(/(?:\.|::)[a-z_]\w*/iy);
      if (access) {
        const name = access.replace(/^\W+/, '').toLowerCase();
        // `.Where{ }` is a call too.
        if (this.peek(/\{/y)) this.fail();
        const args = this.take('(') ? this.#enclosed(')') : undefined;
        target = { type: 'member', target, name, isStatic: access.startsWith(':'), args, start, end: this.at };
      } else if (this.take('[')) {
        const operands = [target, ...this.#enclosed(']')];
        target = { type: 'operation', operators: ['[]'], operands, start, end: this.at };
      } else return target;
    }
  }

  #enclosed(closer: string): Expression[] {
    this.skipLines();
    if (this.take(closer)) return [];
    const inner = this.expression();
    this.skipLines();
    this.expect(closer);
    return inner.type === 'list' ? inner.items : [inner];
  }
}
