// What one command of a PowerShell line does.
import type { Span } from '../../../../shared/action.ts';
import type { Details } from '../shell/line.ts';
import type { Position, Walker } from '../shell/parse.ts';
import { literal, offWindows, type Word } from '../shell/words.ts';
import { splitCommandLine } from '../windows/command-line.ts';
import { pathWord } from '../windows/files.ts';
import { runProgram } from '../windows/programs.ts';
import { type Cmdlet, CMDLETS, SIGNATURES } from './cmdlets.ts';
import { inertOutput, isInert, setsVariable, staysInert } from './inert.ts';
import { changesByItsVerb, HIDES_CODE } from './names.ts';
import { type Argument, Bound, type Signature } from './parameters.ts';
import { asArguments, isKnown, unknownValue, type Value } from './values.ts';

const TAKES_PATTERN = /^(Path|FilePath|InFile|OutFile|Destination)$/;
const PROVIDER = /^([^\\/:]{2,}):/;

export interface CmdletCall {
  /** The cmdlet's own name, and then its aliases. */
  names: string[];
  typed: Word;
  args: Argument[];
  input?: Value;
  /** What its script blocks give. */
  results?: Value;
  span: Span;
  details: Details;
}

const wordsOf = (args: Argument[]): Word[] =>
  args.flatMap(({ name, value, span }) => [
    ...(name === undefined ? [] : [literal(`-${name}`, span)]),
    ...(value ? asArguments(value) : []),
  ]);

const signatureOf = (name: string): Signature | undefined =>
  Object.hasOwn(CMDLETS, name) ? CMDLETS[name] : /^(Set|Push)-Location$/.test(name) ? SIGNATURES.location : undefined;

/** Whether the cmdlet would take these arguments, where a program of the same name might be meant. */
export function takes(name: string, args: Argument[]): boolean {
  const signature = signatureOf(name);
  return signature
    ? new Bound(signature, args).stray === undefined
    : !wordsOf(args).some(({ text }) => /^-(.|-.*)$|[./\\]/.test(text));
}

export class CmdletRun {
  readonly #walker: Walker;
  readonly #call: CmdletCall;
  readonly #at: Position;
  readonly #name: string;
  #bound?: Bound;

  constructor(walker: Walker, call: CmdletCall, at: Position) {
    this.#walker = walker;
    this.#call = call;
    this.#at = at;
    this.#name = call.names[0] ?? '';
  }

  /** Records what the cmdlet does, and returns what it gives. `visited` are the folders that the line has pushed. */
  run(visited: string[]): Value {
    const name = this.#name;
    const cmdlet = Object.hasOwn(CMDLETS, name) ? CMDLETS[name] : undefined;
    if (cmdlet) return this.#known(cmdlet);
    if (isInert(name)) return this.#inert();
    if (/^(Set|Push|Pop)-Location$/.test(name)) this.#changeFolder(visited);
    else if (name === 'Invoke-Expression') this.#evaluate();
    else if (name === 'Start-Process') this.#startProcess();
    else this.#other();
    return this.#unknown('any');
  }

  #words = (...texts: (string | false)[]): Word[] =>
    texts.flatMap((text) => (text === false ? [] : [literal(text, this.#call.typed.span)]));

  #unknown(kind: Value['kind']): Value {
    return unknownValue(`$(${this.#name})`, this.#call.span, kind);
  }

  #bind(signature: Signature): Bound {
    const bound = (this.#bound = new Bound(signature, this.#call.args));
    if (bound.stray !== undefined)
      this.#walker.giveUp(`${this.#name} is given ${bound.stray}, which Gatehouse does not know`, 'files');
    return bound;
  }

  /** How rules know it: by its own name, by the name that was typed, and by its other names if they forbid. */
  #naming(): Details {
    const { names, typed, args, span } = this.#call;
    const given = wordsOf(args);
    const forms = this.#bound ? [given, this.#bound.inFull(span)] : [given];
    const under = (each: string[]): Word[][] =>
      each.flatMap((name) => forms.map((form) => [...this.#words(name), ...form]));
    return { cmdlet: true, spellings: under([this.#name, typed.text]), aliases: under(names.slice(1)) };
  }

  #invoke(command: Word[] | undefined, details: Details = {}): void {
    const { args, span } = this.#call;
    const words = command ?? [...this.#words(this.#name), ...wordsOf(args)];
    this.#walker.invoke(words, [], span, this.#at, { ...this.#call.details, ...this.#naming(), ...details });
  }

  #files(bound: Bound, parameters: string[]): Word[] {
    return parameters.flatMap((name) =>
      bound.words(name).map((word) => {
        const plain = word.glob ? word : { ...word, text: word.text.replace(/^([\w.]+\\)?FileSystem::/i, '') };
        // A backtick that is left in a pattern escapes the next character.
        if (word.text.includes('`')) this.#walker.giveUp(`it holds the pattern ${word.text}`, 'files');
        return pathWord(plain, TAKES_PATTERN.test(name) ? /[*?[]/ : undefined);
      }),
    );
  }

  /** Paths such as `env:PATH` and `HKCU:\Software` are no files. */
  #onOtherDrive(files: Word[], reads: boolean): boolean {
    const drive = files.find((word) => !word.unknown && PROVIDER.test(word.text));
    if (!drive) return false;
    const variable = /^(?:[\w.]+\/)?env(?:ironment:)?:\/?(.*)/is.exec(drive.text)?.[1];
    if (variable !== undefined && reads && files.length === 1)
      this.#invoke(this.#words('printenv', /^\w+$/.test(variable) && variable.toUpperCase()));
    else {
      this.#walker.giveUp(`${drive.text} is not a file`, 'commands');
      if (!reads && /^(hk|registry)/i.test(drive.text)) this.#invoke(this.#words('reg', 'add', drive.text));
      else this.#invoke(undefined);
    }
    return true;
  }

  #known(cmdlet: Cmdlet): Value {
    const { input, span } = this.#call;
    const bound = this.#bind(cmdlet);
    const paths = this.#files(bound, ['Path', 'FilePath', 'LiteralPath']);
    // An object in a pipe can bring a parameter of its own, such as a `Destination`.
    if (input && input.kind !== 'files' && /^((Copy|Move|Rename|New)-Item|mkdir|\w+-Archive)$/.test(this.#name))
      this.#walker.giveUp(`only running it tells what ${this.#name} is given`, 'files');
    const isGiven = bound.has('Path', 'FilePath', 'LiteralPath');
    // Any object can carry a path, and so can a line of text.
    const piped = input?.kind === 'files' ? input.words : input && this.#unknown('any').words;
    const {
      command,
      writes = [],
      files,
    } = cmdlet.means({
      bound,
      input,
      paths,
      items: isGiven ? paths : (piped ?? []),
      filesOf: (...parameters) => this.#files(bound, parameters),
      isFolder: (word) => isKnown(word) && this.#walker.isFolder(word.text, this.#at),
      words: this.#words,
    });
    const named = [...paths, ...this.#files(bound, ['Destination', 'OutFile', 'Name'])];
    if (this.#onOtherDrive(named, /^(Get|Test|Resolve|Select)-/.test(this.#name))) return this.#unknown('any');
    if (bound.stray !== undefined) this.#invoke(undefined);
    const from = this.#walker.line.invocations.length;
    this.#invoke(command, command ? {} : { effect: 'none' });
    for (const file of writes)
      this.#walker.redirect('write', file, this.#at, span, this.#walker.line.invocations[from]);
    if (this.#name === 'Tee-Object') return input ?? this.#unknown('any');
    if (!files) return this.#unknown('text');
    return bound.has('Name') && this.#name === 'Get-ChildItem'
      ? this.#unknown('text')
      : { kind: 'files', words: files };
  }

  #inert(): Value {
    const { args, span } = this.#call;
    const name = this.#name;
    if (!staysInert(name, args, this.#call.input !== undefined))
      this.#walker.giveUp(`${name} is given something that Gatehouse does not know`, 'commands');
    if (name === 'Write-Output') this.#invoke([...this.#words('echo'), ...wordsOf(args)]);
    else this.#invoke(undefined, { effect: 'none' });
    const [cwd, otherCwd] = this.#at.scope.cwds;
    const isHere = name === 'Get-Location' && cwd && !otherCwd && args.length === 0;
    return isHere ? { kind: 'text', words: [literal(cwd, span)] } : inertOutput(name, this.#call);
  }

  #changeFolder(visited: string[]): void {
    const { scope } = this.#at;
    const bound = this.#bind(SIGNATURES.location);
    const files = this.#files(bound, ['Path', 'LiteralPath']);
    if (this.#name === 'Pop-Location' && visited.length > 0) {
      scope.cwds = [...new Set([...scope.cwds, ...visited])];
      return this.#invoke(undefined, { effect: 'none' });
    }
    if (this.#name === 'Push-Location') visited.push(...scope.cwds);
    if (files.length === 0) this.#walker.giveUp('only running it tells which folder it changes to', 'files');
    const targets = (this.#walker.paths.windows ? files : files.map(offWindows)).map((word) => ({
      ...word,
      text: word.text.replace(/^~(?=\/|$)/, () => this.#walker.home),
    }));
    const before = scope.copy();
    if (!this.#onOtherDrive(files, false)) this.#invoke([...this.#words('cd'), ...targets]);
    // With anything more than a path it can fail, and the shell stays where it was.
    const { args, input } = this.#call;
    if (input || args.some(({ name = 'Path' }) => !/^(literal)?path$/i.test(name))) scope.merge(before);
  }

  #evaluate(): void {
    const [code, more] = this.#bind(SIGNATURES.expression).words('Command');
    if (code && !more && isKnown(code) && !this.#call.input) {
      return this.#walker.readIn('powershell', code.text, { ...this.#at, within: this.#at.within ?? code.span });
    }
    this.#walker.giveUp('only running it tells which code it runs', 'commands');
    // A variable can bring it whatever came earlier in the line.
    this.#invoke(undefined, { fedBy: [...this.#walker.line.invocations] });
  }

  #startProcess(): void {
    const bound = this.#bind(SIGNATURES.process);
    const { span } = this.#call;
    this.#invoke([...this.#words(this.#name), ...bound.inFull(span)]);
    const list = bound.words('ArgumentList');
    const args = list.every(isKnown) ? this.#words(...splitCommandLine(list.map(({ text }) => text).join(' '))) : list;
    runProgram(this.#walker, [...bound.words('FilePath').slice(0, 1), ...args], span, this.#at);
  }

  #other(): void {
    const name = this.#name;
    const words = wordsOf(this.#call.args);
    if (HIDES_CODE.test(name) || setsVariable(this.#call.args))
      this.#walker.giveUp(`${name} can run other code, or change what later commands mean`, 'commands');
    const registry = words.find(({ text }) => /^(hk\w+|registry:):/i.test(text));
    if (registry && changesByItsVerb(name)) return this.#invoke(this.#words('reg', 'add', registry.text));
    if (name === 'Get-Process')
      return this.#invoke(words.some(({ text }) => /^-c/i.test(text)) ? undefined : this.#words('ps'));
    if (name === 'Stop-Process') return this.#invoke([...this.#words('kill'), ...words]);
    const piped = this.#call.input?.kind === 'files' ? this.#call.input.words : [];
    const alsoUses = [...words.map((word) => pathWord(word, /[*?[]/)).filter((word) => word.glob), ...piped].map(
      (word) => ({ use: 'mention' as const, word }),
    );
    this.#invoke(undefined, { effect: changesByItsVerb(name) ? 'beyond' : 'unlisted', alsoUses });
  }
}
