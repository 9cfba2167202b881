// The gate's reading of PowerShell, held to the real one. Lines are only parsed, or run with one stub as their program.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CMDLETS, SIGNATURES } from '../../main/gate/policy/powershell/cmdlets.ts';
import { parsePowerShell } from '../../main/gate/policy/powershell/grammar.ts';
import { namesOf } from '../../main/gate/policy/powershell/names.ts';
import { parameterNamed } from '../../main/gate/policy/powershell/parameters.ts';
import { parseShell } from '../../main/gate/policy/shell/parse.ts';
import { WINDOWS_SHELLS } from '../../main/gate/policy/windows/shells.ts';
import { realPowerShell } from '../support/powershell.ts';

const SCALE = Number(process.env.SCALE ?? 1);
const oneOf = (list: string) => fc.constantFrom(...list.split(' ').map((each) => each.replaceAll('␣', ' ')));
const joined = (piece: fc.Arbitrary<string>, maxLength: number, gap = '') =>
  fc.array(piece, { minLength: 1, maxLength, size: 'max' }).map((pieces) => pieces.join(gap));

const plain = oneOf(
  String.raw`a b.txt src\a ./x -x -Path -a.b -p:v --all --k=v -- - 1 007 1kb -1 1..2 a,b @s/p % a#b a:b = $v $w $v/x $v.x ` +
    `'a␣b' "a␣$v" 'it''s' "q""q" '' a'b'c "a\`tb" a\`␣b \`$v "$(show␣i)" (show␣p) “s” ‘t’ \${v}x 2>&1 2>$null`,
);
const odd = fc.oneof(
  oneOf(
    `' " \` $ $( @( ( ) { } [ ] @ @{ # <# #> , ; | & && || > >> 2> *> < . :: : - -- --% = + ! ? \\ / ‘ ” – ␣ ␣ show if $v e 1 * % ^ ~ 0x 1. $$ $? $_ _ é -not -f .x [0] [int] return else`,
  ),
  fc.constantFrom('\n', '\r', '\r\n', '`\n', '\t', '\u00A0', '\u2028', '\f', "@'\n", "\n'@", '@"\n', '\n"@'),
);
const word = fc.oneof({ arbitrary: plain, weight: 6 }, { arbitrary: joined(fc.oneof(plain, odd), 3), weight: 1 });
const command = fc
  .tuple(oneOf(`show show show &␣show &␣'show' s'h'ow sh\`ow`), joined(word, 3, ' '))
  .map((each) => each.join(' '));
const { line } = fc.letrec<{ line: string }>((tie) => ({
  line: fc.oneof(
    { maxDepth: 2 },
    command,
    fc
      .tuple(
        fc.constantFrom(
          'A; B',
          'A\nB',
          'A && B',
          'A || B',
          'A | show z; B',
          'A # B',
          'A <# c #> ; B',
          'A >out; B',
          'A > out\nB',
          "$w = 'two words'; A; $w = 'x'; B",
          "if ($v -eq 'v') { $w = 'y'; A } else { B }; show $w",
          "foreach ($w in 'm','n') { A; $v = $w }; B",
          "'m','n' | % { show $_ $v; $v = 'later' }; A",
          "try { A; $v = 'r'; throw 1; $v = 'v' } catch { B }; show $v",
          "& { $v = 'inner'; A }; B",
          '$w = @(A); B',
          '$null = "$(A)".Trim(); B',
          '@{ k = A }; B',
          "show @'\nA\n'@; B",
          'show @"\nA\n"@; B',
        ),
        tie('line'),
        tie('line'),
      )
      .map(([shape, a, b]) => shape.replace(/\bA\b|\bB\b/g, (name) => (name === 'A' ? a : b))),
  ),
}));
const damaged = fc
  .tuple(line, fc.nat(), odd)
  .map(([text, at, piece]) => text.slice(0, at % (text.length + 1)) + piece + text.slice(at % (text.length + 1)));

/** What can have an effect, with the place of each: commands and their arguments, redirections, calls and assignments. */
function effectsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const { type, name, args, redirections = [], target } = node as Record<string, never>;
  const place = ({ start, end }) => `${start}-${end}`;
  return [
    ...(type === 'command' ? [`command ${[name, ...args].map(place).join(' ')}`] : []),
    ...(type === 'member' && args ? [`call ${name}`] : []),
    ...(type === 'assignment' ? [`assignment ${place(target)}`] : []),
    ...redirections.map((file) => `file ${place(file)}`),
    ...Object.values(node).flatMap(effectsIn),
  ];
}

test(
  'where the grammar reads a line, PowerShell finds the same commands, arguments and files',
  { tags: ['slow'] },
  async () => {
    const soup = joined(fc.oneof(plain, odd, fc.constant(' ')), 8);
    const lines = await fc.sample(fc.oneof(line, damaged, damaged, soup), { numRuns: 3000 * SCALE });
    const read = [...new Set(lines)].filter((text) => !parsePowerShell(text).fault);
    const real = realPowerShell().ask(
      `function place($node) { "$($node.Extent.StartOffset)-$($node.Extent.EndOffset)" }
    foreach ($text in $items) {
      $errors = $null
      $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
      $effects = foreach ($node in $tree.FindAll({ $true }, $true)) {
        switch ($node.GetType().Name) {
          CommandAst { "command $(@(foreach ($each in $node.CommandElements) { place $each }) -join ' ')" }
          InvokeMemberExpressionAst { "call $($node.Member.Extent.Text.ToLower())" }
          AssignmentStatementAst { "assignment $(place $node.Left)" }
          FileRedirectionAst { "file $(place $node.Location)" }
        }
      }
      @{ valid = $errors.Count -eq 0; effects = @($effects) }
    }`,
      read,
    );
    // PowerShell runs nothing of a line that it rejects.
    const compared = read.map((text, index) => ({ text, ...real[index] })).filter(({ valid }) => valid);
    const different = compared
      .map(({ text, effects }) => ({ text, real: effects.sort(), ours: effectsIn(parsePowerShell(text)).sort() }))
      .filter(({ real, ours }) => real.join() !== ours.join())
      .sort((a, b) => a.text.length - b.text.length);
    expect(different.slice(0, 12)).toEqual([]);
    expect(compared.length).toBeGreaterThan(1000);
  },
);

test.skipIf(process.platform === 'win32')(
  'a program gets no arguments but those that the gate foresaw',
  { tags: ['slow'] },
  async () => {
    const { ask, folder, home } = realPowerShell();
    const understood = (await fc.sample(fc.oneof(line, line, damaged), { numRuns: 300 * SCALE }))
      .map((text) => `$v = 'v'; $w = 'w'; ${text}`)
      .map((text) => ({ text, ...parseShell(text, folder, home, { others: WINDOWS_SHELLS, dialect: 'powershell' }) }))
      .filter(
        ({ unclear, invocations }) =>
          !unclear && invocations.every(({ words, effect }) => words[0].text === 'show' || effect === 'none'),
      )
      .filter(({ redirections }) => redirections.every(({ target }) => /^\w+$/.test(target.text)));
    const logs = ask(
      `foreach ($text in $items) {
      [IO.File]::WriteAllText($env:SHOWN, '')
      try { $null = & ([scriptblock]::Create($text)) 2>$null } catch {}
      [IO.File]::ReadAllText($env:SHOWN)
    }`,
      understood.map(({ text }) => text),
    );
    const foresees = ({ words }, args: string[]) => {
      const open = words.findIndex(({ unknown, glob }) => unknown ?? glob);
      const known = words.slice(1, open < 0 ? undefined : open).map(({ text }) => text);
      return JSON.stringify(known) === JSON.stringify(open < 0 ? args : args.slice(0, known.length));
    };
    const runs = understood.flatMap(({ text, invocations }, index) =>
      logs[index]
        .split('\x1E')
        .slice(0, -1)
        .map((run: string) => ({ text, invocations, args: run.split('\x1F').slice(0, -1) })),
    );
    const unforeseen = runs
      .filter(
        ({ invocations, args }) => !invocations.some((each) => each.words[0].text === 'show' && foresees(each, args)),
      )
      .map(({ text, args }) => ({ text, args }))
      .sort((a, b) => a.text.length - b.text.length);
    expect(unforeseen.slice(0, 12)).toEqual([]);
    expect(runs.length).toBeGreaterThan(300);
  },
);

test(
  'each alias, and each start of a parameter, means to the gate what it means to PowerShell',
  { tags: ['slow'] },
  () => {
    const signatures = {
      ...CMDLETS,
      mkdir: undefined,
      'Set-Location': SIGNATURES.location,
      'Push-Location': SIGNATURES.location,
      'Invoke-Expression': SIGNATURES.expression,
      'Join-Path': SIGNATURES.join,
      'Start-Process': SIGNATURES.process,
    };
    const [aliases, ...parameters] = realPowerShell().ask(
      `$aliases = @{}
    foreach ($alias in Get-Alias) { $aliases[$alias.Name] = $alias.Definition }
    $aliases
    foreach ($name in $items) {
      $command = Get-Command $name
      $starts = foreach ($each in $command.Parameters.Values) {
        foreach ($whole in @($each.Name) + $each.Aliases) { foreach ($length in 1..$whole.Length) { $whole.Substring(0, $length) } }
      }
      foreach ($start in [Collections.Generic.HashSet[string]]$starts) {
        try { $found = $command.ResolveParameter($start) } catch { continue }
        , @($name, $start, $found.Name, $found.SwitchParameter)
      }
    }`,
      Object.keys(signatures).filter((name) => signatures[name]),
    );
    expect(Object.entries(aliases).filter(([alias, name]) => namesOf(alias)?.[0] !== name)).toEqual([]);
    const read = parameters
      .map(([cmdlet, start, name, isSwitch]) => ({
        cmdlet,
        start,
        name,
        isSwitch,
        ours: parameterNamed(signatures[cmdlet], start),
      }))
      .filter(({ ours }) => ours);
    expect(
      read
        .filter(({ ours, name, isSwitch }) => ours.name !== name || ours.isSwitch !== isSwitch)
        .map((each) => JSON.stringify(each)),
    ).toEqual([]);
    expect(read.length).toBeGreaterThan(1500);
  },
);
