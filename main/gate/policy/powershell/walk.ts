// Walks a PowerShell script in the order that it would run.
import type { Span } from '../../../../shared/action.ts';
import type { Details } from '../shell/line.ts';
import type { Position, Walker } from '../shell/parse.ts';
import { literal, type Word } from '../shell/words.ts';
import { pathWord } from '../windows/files.ts';
import { runProgram } from '../windows/programs.ts';
import { CmdletRun, takes } from './commands.ts';
import { Expressions } from './expressions.ts';
import { parsePowerShell } from './grammar.ts';
import { hasOwnInput, RUNS_BLOCKS } from './inert.ts';
import { namesOf, PROGRAM_ELSEWHERE, PROGRAM_IN_7 } from './names.ts';
import type { Argument } from './parameters.ts';
import { programArguments } from './program-arguments.ts';
import type { Command, Expression, Stage, Statement } from './syntax.ts';
import { asArguments, derived, isKnown, together, unknownValue, type Value } from './values.ts';

const NOTHING: Value = { kind: 'text', words: [] };

/** What a cmdlet's script blocks see as `$_`, and what they give. */
interface Blocks {
  items?: Value;
  results: Value[];
}

function blocksOf(cmdlet: string, { args }: Command, input: Value | undefined): Blocks | undefined {
  if (!RUNS_BLOCKS.test(cmdlet)) return undefined;
  const parameters = args.flatMap((arg) => (arg.type === 'parameter' ? arg.name : []));
  // Of several blocks for `ForEach-Object`, the first and the last run before and after the items.
  const seesItems =
    !hasOwnInput(cmdlet, parameters) &&
    (cmdlet !== 'ForEach-Object' || (args.length === 1 && args[0]?.type === 'block'));
  return { items: seesItems ? input : undefined, results: [] };
}

/** Known text that is piped into a program is to it what a here-document is in bash. */
const asInput = ({ kind, words }: Value, span: Span): Word | undefined =>
  kind === 'text' && words.every(isKnown) ? literal(words.map(({ text }) => text).join('\n'), span) : undefined;

class Script extends Expressions {
  readonly #pushed: string[] = [];
  #moves = 0;

  statements(body: Statement[], at: Position): Value {
    return this.limited(together(body.map((statement) => this.#statement(statement, at))));
  }

  /** An argument of a cmdlet that runs script blocks: a block, or a list or table with blocks in it. */
  #withBlocks(node: Expression, blocks: Blocks, at: Position): Value {
    const span = this.spanOf(node, at);
    if (node.type === 'list') return together(node.items.map((item) => this.#withBlocks(item, blocks, at)));
    if (node.type === 'table') {
      for (const entry of node.entries) {
        const [stage, next] = entry.type === 'pipeline' ? entry.stages : [];
        if (stage?.body.type === 'block' && !next && stage.redirections.length === 0)
          this.#withBlocks(stage.body, blocks, at);
        else this.#statement(entry, at);
      }
      return unknownValue(this.textOf(node), span);
    }
    if (node.type !== 'block') return this.evaluate(node, at);
    const outer = at.scope.variables.get('_');
    blocks.results.push(this.#forEach('_', blocks.items ?? unknownValue('$_', span), node.body, span, at));
    if (outer) at.scope.variables.set('_', outer);
    else at.scope.variables.delete('_');
    return { kind: 'any', words: [{ text: '{}', span, unknown: 'one' }] };
  }

  #statement(node: Statement, at: Position): Value {
    this.walker.step(at);
    const nowhere = at.within ?? { start: 0, end: 0 };
    switch (node.type) {
      case 'pipeline':
        return this.#pipeline(node.stages, at);
      case 'assignment': {
        const value = this.#statement(node.value, at);
        const span = this.spanOf(node, at);
        const result = node.operator === '=' ? value : unknownValue(this.textOf(node.target), span);
        this.assign(node.target, result, span, at);
        // In brackets, an assignment gives its value.
        return derived(result, this.textOf(node.target), span);
      }
      case 'chain': {
        const [first, ...rest] = node.pipelines;
        const values = first ? [this.#statement(first, at)] : [];
        const runs = node.operators.includes('||') ? rest.map((each) => [each]) : [rest];
        for (const run of runs) values.push(this.#maybe(run, at));
        return derived(together(values), '$(…)', nowhere);
      }
      case 'branches': {
        // In a `catch`, `$_` is the error.
        const prepare = (inner: Position): void => void (node.catches && inner.scope.variables.delete('_'));
        const values = node.branches.map((branch, index) => this.#maybe(branch, at, index > 0 ? prepare : undefined));
        return derived(together(values), '$(…)', nowhere);
      }
      case 'loop':
        return derived(
          this.#repeated(at, () => this.#maybe(node.body, at)),
          '$(…)',
          nowhere,
        );
      case 'foreach': {
        const variable = { type: 'variable' as const, name: node.variable, ...nowhere };
        const items = this.#statement(node.items, at);
        this.assign(variable, unknownValue(`$${node.variable}`, nowhere), nowhere, at);
        return derived(this.#forEach(node.variable, items, node.body, nowhere, at), '$(…)', nowhere);
      }
      case 'function':
        this.walker.giveUp('it defines a function');
        return this.statements(node.body, { ...at, scope: at.scope.copy() });
    }
  }

  /** For statements that may not run, or may stop after any one of them. */
  #maybe(body: Statement[], at: Position, prepare?: (inner: Position) => void): Value {
    const inner = { ...at, scope: at.scope.copy() };
    prepare?.(inner);
    const values = body.map((statement) => {
      const value = this.#statement(statement, inner);
      at.scope.merge(inner.scope);
      return value;
    });
    return this.limited(together(values));
  }

  /** If the first pass changes a variable, walks it again as a later pass would see it. */
  #repeated(at: Position, walk: () => Value, except?: string): Value {
    const before = at.scope.copy();
    const moves = this.#moves;
    const value = walk();
    if (this.#moves > moves) this.walker.giveUp('it changes folder in a loop', 'files');
    const changed = [...at.scope.variables].some(
      ([name, word]) => name !== except && before.variables.get(name) !== word,
    );
    return changed ? together([value, walk()]) : value;
  }

  #forEach(variable: string, { kind, words }: Value, body: Statement[], span: Span, at: Position): Value {
    // A block can run even if there is no item.
    const items = words.length > 0 ? words : unknownValue('$_', span).words;
    const pass = (word: Word): Value =>
      this.#maybe(body, at, (inner) => this.remember(variable, { kind, words: [word] }, span, inner));
    return this.#repeated(at, () => together(items.map(pass)), variable);
  }

  #pipeline(stages: Stage[], at: Position): Value {
    const walk = (): Value => {
      let { pipe } = at;
      let value: Value | undefined;
      for (const { body, redirections } of stages) {
        const here = { ...at, pipe };
        const ran = this.walker.collect(() => {
          value = body.type === 'command' ? this.#command(body, value, here) : this.evaluate(body, here);
        });
        pipe = [...pipe, ...ran];
        for (const file of redirections) this.#redirect(file, at);
        // Which of its streams went to the file is left open.
        if (redirections.length > 0 && value?.kind !== 'files') value = derived(value, '$(…)', this.spanOf(body, at));
      }
      return value ?? NOTHING;
    };
    // The stages take turns, so a later one can change what an earlier one sees.
    return stages.length > 1 ? this.#repeated(at, walk, '_') : walk();
  }

  #redirect(file: Expression, at: Position): void {
    for (const word of asArguments(this.evaluate(file, at))) {
      const target = pathWord(word, /[*?[]/);
      if (/^[^/:]{2,}:|`/.test(target.text) && !target.unknown)
        this.walker.giveUp(`${word.text} is not a file`, 'files');
      if (!/^(nul|\/dev\/null)$/i.test(target.text)) this.walker.redirect('write', target, at);
    }
  }

  #arguments({ args }: Command, blocks: Blocks | undefined, at: Position): Argument[] {
    return args.map((arg) => {
      const [name, node] = arg.type === 'parameter' ? [arg.name, arg.value] : [undefined, arg];
      const value = node && (blocks ? this.#withBlocks(node, blocks, at) : this.evaluate(node, at));
      return { name, value, span: this.spanOf(arg, at) };
    });
  }

  #command(node: Command, input: Value | undefined, at: Position): Value {
    const span = this.spanOf(node, at);
    if (node.name.type === 'block' && node.args.length === 0 && !input)
      return derived(this.#maybe(node.name.body, at), '$(…)', span);
    const typed = this.joined([], [this.evaluate(node.name, at)], this.spanOf(node.name, at));
    // `cd..` and `D:` are functions that change the folder.
    const folder = /^(?:cd(?=[.\\~])|(?=.:$))(\.\.|\\|~|[a-z]:)$/i.exec(typed.text)?.[1];
    const names = typed.unknown ? undefined : namesOf(folder ? 'cd' : typed.text);
    const cmdlet = names?.[0] ?? '';
    const blocks = blocksOf(cmdlet, node, input);
    const args: Argument[] = folder ? [{ value: { kind: 'text', words: [literal(folder, span)] }, span }] : [];
    const fedBy = this.walker.collect(() => args.push(...this.#arguments(node, blocks, at)));
    const details: Details = { fedBy, piped: input !== undefined, input: input && asInput(input, span) };

    const alias = typed.text.toLowerCase();
    const ambiguous = PROGRAM_IN_7.test(alias) || (PROGRAM_ELSEWHERE.test(alias) && !this.walker.paths.windows);
    const isProgram = !names || (ambiguous && !takes(cmdlet, args));
    if (isProgram || (ambiguous && args.length > 0)) {
      // Where both would do the same, the program is judged for hazards and deny rules alone.
      const coveredByWrapper = at.coveredByWrapper || (!isProgram && alias !== 'sc');
      const words = node.args.flatMap((arg, index) =>
        args[index] ? programArguments(arg, this.textOf(arg), args[index], this.walker) : [],
      );
      runProgram(this.walker, [typed, ...words], span, { ...at, coveredByWrapper }, details);
    }
    if (isProgram) {
      if (node.operator === '.') at.scope.forgetVariables();
      return unknownValue(`$(${typed.text})`, span, alias.endsWith('.ps1') ? 'any' : 'text');
    }
    if (/^(Set|Push|Pop)-Location$/.test(cmdlet)) this.#moves++;
    // After `--`, what looks like a parameter is a value.
    if (node.args.some((arg) => arg.type === 'text' && arg.bare && arg.value === '--'))
      this.walker.giveUp(`${typed.text} is given --`, 'files');
    const results = blocks?.results.length ? together(blocks.results) : undefined;
    return new CmdletRun(this.walker, { names, typed, args, input, results, span, details }, at).run(this.#pushed);
  }
}

const HAZARDOUS_TEXT: [RegExp, string[]][] = [
  [/\b(iex|Invoke-Expression)\b/i, ['Invoke-Expression']],
  [/\b(Remove-Item|ri|rm|rd|rmdir|del)\b[^;\n|]{0,200}\s-r/i, ['rm', '-r', '$(…)']],
  [/-Verb\s+['"]?RunAs/i, ['runas']],
  [/\bgit\s+push\b[^;\n|]{0,200}\s(--force|-f\b)/i, ['git', 'push', '--force']],
  [/\bgit\s+reset\s+--hard/i, ['git', 'reset', '--hard']],
];

export function readPowerShell(walker: Walker, source: string, at: Position): void {
  const { statements, fault } = parsePowerShell(source);
  if (fault) {
    walker.giveUp(`Gatehouse cannot read this PowerShell (${fault})`, 'commands');
    walker.line.cutShort = true;
  }
  new Script(walker, source).statements(statements, at);
  // A person is asked in any case, and should still be warned of what the rest of the text seems to hold.
  const span = at.within ?? { start: 0, end: source.length };
  for (const [, texts] of fault ? HAZARDOUS_TEXT.filter(([pattern]) => pattern.test(source)) : []) {
    const words = texts.map((text): Word => ({ text, span, unknown: text.startsWith('$') ? 'one' : undefined }));
    walker.invoke(words, [], span, { ...at, coveredByWrapper: true }, { fedBy: [...walker.line.invocations] });
  }
}
