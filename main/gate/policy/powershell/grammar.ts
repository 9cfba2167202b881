// A recursive-descent grammar for PowerShell's statements and commands. It accepts a part of the language, and a test
// holds that part to PowerShell's own parser. tree-sitter-powershell cannot serve here: it rejects `git log --format=%H`
// and `./gradlew test`, and reads the redirection in `ls >out.txt` as an argument.
import { ExpressionGrammar } from './expression-grammar.ts';
import { NotUnderstood } from './scanner.ts';
import type { Command, Expression, Parameter, Stage, Statement } from './syntax.ts';

const KEYWORD = new RegExp(
  `(?:${[
    'if|elseif|else|foreach|for|while|do|until|try|catch|finally|function|filter|return|exit|throw|break|continue',
    'switch|trap|param|begin|process|end|clean|dynamicparam|data|class|enum|using|from|define|var',
    'workflow|parallel|sequence|inlinescript|configuration',
  ].join('|')})(?![\\w-])`,
  'iy',
);
const ENDS_COMMAND = /[;\r\n|&)}]|$/y;
const PARAMETER = /-[\p{L}_?][^\s{}();,|&.[:'"\u2018-\u201E]*/uy;
/** After a variable, these make an expression of it. Anything else makes it the start of a bare word. */
const VARIABLE_IN_WORD = /\$(?:\{[^{}`]+\}|[\w:]+)(?=[\\/$-])/y;
/**
 * After `--%` the line has other rules, and `@name` passes a table's entries as parameters. The rest start a word that
 * PowerShell cuts in two.
 */
const NO_ARGUMENT = /--%|@(?![({'"]|\w[\w-]*\/)|[#\]]|`\s|:\w*[`$]|\.[$'"\u2018-\u201E]/y;

class Grammar extends ExpressionGrammar {
  readonly read: Statement[] = [];

  script(): void {
    this.#statements(/$/y, this.read);
  }

  protected statementsUntil(closer: string): Statement[] {
    return this.#statements(closer, []);
  }

  protected statement(): Statement {
    const keyword = this.take(KEYWORD)?.toLowerCase();
    if (!keyword) return this.pipelineChain();
    if (!this.atWordEnd) this.fail();
    if (keyword === 'if') return this.#ifStatement();
    if (keyword === 'try') return this.#tryStatement();
    if (keyword === 'foreach') return this.#foreachStatement();
    if (keyword === 'for') return this.#forStatement();
    if (keyword === 'while') return { type: 'loop', body: [this.parenthesized(), ...this.block()] };
    if (keyword === 'do') {
      const body = this.block();
      if (!this.#continuesWith(/(?:while|until)(?=[\s(])/iy)) this.fail();
      return { type: 'loop', body: [...body, this.parenthesized()] };
    }
    if (keyword === 'function' || keyword === 'filter') {
      this.expect(/[ \t]+[\w:-]+[ \t]*(?:\([\w\s$,[\]]*\))?/y);
      return { type: 'function', body: this.block() };
    }
    this.skipBlanks();
    const alone = this.peek(/[;\r\n)}]|$/y);
    if (/^(return|exit|throw)$/.test(keyword) || (alone && /^(break|continue)$/.test(keyword)))
      return { type: 'branches', branches: alone ? [] : [[this.pipelineChain()]] };
    throw new NotUnderstood(`at ${keyword}`);
  }

  protected pipelineChain(): Statement {
    const first = this.#stage();
    const target = first.body;
    const operator = target.type !== 'command' && first.redirections.length === 0 && this.take(/[-+*/%]?=/y);
    if (operator) {
      this.skipLines();
      return { type: 'assignment', target, operator, value: this.statement(), start: target.start, end: this.at };
    }
    const pipelines = [this.#pipeline(first)];
    const operators: string[] = [];
    for (let link = this.take(/&&|\|\|/y); link; link = this.take(/&&|\|\|/y)) {
      operators.push(link);
      this.skipLines();
      pipelines.push(this.#pipeline(this.#stage()));
    }
    return pipelines[0] && operators.length === 0 ? pipelines[0] : { type: 'chain', pipelines, operators };
  }

  #statements(closer: string | RegExp, found: Statement[]): Statement[] {
    for (;;) {
      do this.skipLines();
      while (this.take(';'));
      if (this.take(closer) !== undefined) return found;
      const statement = this.statement();
      found.push(statement);
      this.skipBlanks();
      const isSimple = /^(pipeline|chain|assignment)$/.test(statement.type);
      if (isSimple && !this.peek(/[;\r\n)}]|$/y)) this.fail();
    }
  }

  #continuesWith(keyword: RegExp): boolean {
    const before = this.at;
    this.skipLines();
    if (this.take(keyword)) return true;
    this.at = before;
    return false;
  }

  #ifStatement(): Statement {
    const branches: Statement[][] = [];
    do branches.push([this.parenthesized()], this.block());
    while (this.#continuesWith(/elseif(?=[\s(])/iy));
    if (this.#continuesWith(/else(?=[\s{])/iy)) branches.push(this.block());
    return { type: 'branches', branches };
  }

  #tryStatement(): Statement {
    const branches = [this.block()];
    while (this.#continuesWith(/catch(?:[ \t]*\[[\w.]+\])?(?=[\s{])/iy)) branches.push(this.block());
    if (this.#continuesWith(/finally(?=[\s{])/iy)) branches.push(this.block());
    return { type: 'branches', branches, catches: true };
  }

  #foreachStatement(): Statement {
    const head = this.expect(/\s*\(\s*\$\w+\s+in\s+/iy);
    const items = this.pipelineChain();
    this.skipLines();
    this.expect(')');
    return { type: 'foreach', variable: /\$(\w+)/.exec(head)?.[1]?.toLowerCase() ?? '', items, body: this.block() };
  }

  #forStatement(): Statement {
    this.expect(/\s*\(/y);
    const head = this.statementsUntil(')');
    return { type: 'loop', body: [...head, { type: 'branches', branches: [this.block()] }] };
  }

  #pipeline(first: Stage): Statement {
    const stages = [first];
    while (this.take(/\|(?!\|)/y)) {
      this.skipLines();
      if (this.atExpression) this.fail();
      stages.push(this.#stage());
    }
    return { type: 'pipeline', stages };
  }

  #stage(): Stage {
    const redirections: Expression[] = [];
    if (!this.atExpression) return { body: this.#command(redirections), redirections };
    const body = this.expression();
    while (this.#redirection(redirections)) this.skipBlanks();
    return { body, redirections };
  }

  #redirection(files: Expression[]): boolean {
    if (this.take(/[2-6*]>&1/y)) return true;
    if (!this.take(/[1-6*]?>>?/y)) return false;
    this.skipBlanks();
    if (this.peek(/-|[\d*]>/y)) this.fail();
    files.push(this.#argument());
    return true;
  }

  #command(redirections: Expression[]): Command {
    const start = this.at;
    const operator = this.take(/&(?!&)|\.(?=[ \t$('"{])/y) as Command['operator'];
    this.skipBlanks();
    // Any other start could be a number, a label or an operator.
    if (!operator && !this.peek(/[\p{L}_~\\/]|\.+[\\/a-z]|7z|[%?](?=[\s{])/iuy)) this.fail();
    if (this.peek(/[-\d*]>|-/y)) this.fail();
    const name = this.#argument();
    if (!operator && name.type !== 'text') this.fail();
    const args: Command['args'] = [];
    let afterDashes = false;
    for (let end = this.at; ; end = this.at) {
      this.skipBlanks();
      if (this.peek(ENDS_COMMAND)) return { type: 'command', operator, name, args, start, end };
      if (this.#redirection(redirections)) continue;
      afterDashes ||= this.peek(/--(?=[\s(){};,|&]|$)/y) !== null;
      const arg = this.#parameter() ?? this.#arguments();
      // After `--`, PowerShell cuts `-name:value` in two.
      if (afterDashes && arg.type === 'parameter' && arg.value) this.fail();
      args.push(arg);
    }
  }

  #parameter(): Parameter | undefined {
    const start = this.at;
    const name = this.take(PARAMETER)?.slice(1);
    if (name === undefined) return undefined;
    if (/[$`<>\u2013-\u2015\p{Cc}]/u.test(name)) this.fail();
    // With a quote in it, it is a bare word.
    if (this.peek(/['"\u2018-\u201E]/y)) {
      this.at = start;
      return undefined;
    }
    if (!this.take(':')) return { type: 'parameter', name, start, end: this.at };
    if (this.peek(/[\s#-]|[\d*]>/y)) this.fail();
    return { type: 'parameter', name, value: this.#arguments(), start, end: this.at };
  }

  #arguments(): Expression {
    const first = this.#argument();
    const items = [first];
    while (this.take(/[ \t]*,/y)) {
      this.skipLines();
      if (this.peek(/-|[\d*]>/y)) this.fail();
      items.push(this.#argument());
    }
    if (items.length > 1 && first.type === 'text' && first.bare && first.value === '--') this.fail();
    return items.length === 1 ? first : { type: 'list', items, start: first.start, end: this.at };
  }

  #argument(): Expression {
    if (this.peek(NO_ARGUMENT)) this.fail();
    const value = this.peek(VARIABLE_IN_WORD) ? undefined : this.value();
    if (!value && this.peek(/@['"]/y)) this.fail();
    if (!value) return this.bareWord();
    // What follows at once would be an argument of its own.
    return this.atWordEnd ? value : this.fail();
  }
}

/** With a `fault`, the statements are those before it. */
export function parsePowerShell(source: string): { statements: Statement[]; fault?: string } {
  const grammar = new Grammar(source);
  try {
    grammar.script();
    return { statements: grammar.read };
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return { statements: grammar.read, fault: error.message };
  }
}
