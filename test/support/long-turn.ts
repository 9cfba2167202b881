// A bug fix of 50 calls by the real Claude Code, as such a turn usually goes.
import { join } from 'node:path';
import { bash, say, think, tool } from './model.ts';

const MODULES = 'cart coupon tax invoice refund currency ledger receipt export report order stock'.split(' ');
const RUNNER = String.raw`const mended = (name) => require('fs').readFileSync('src/' + name + '.js', 'utf8').includes('Math.round');
for (const part of [10, 50, 100]) process.stdout.write('\r\x1b[2KCollecting ' + part + '%');
console.log();
for (let n = 1; n <= 300; n++) console.log('\x1b[32m✓\x1b[0m keeps total ' + n);
const failed = ['cart', 'refund'].filter((name) => !mended(name));
for (const name of failed) console.log('\x1b[1;31m✗ ' + name + ' rounds to whole cents\x1b[0m \x1b[2m(25.4745)\x1b[0m');
console.log(failed.length ? '\x1b[31m' + failed.length + ' failed\x1b[0m, 300 passed' : '\x1b[32m302 passed\x1b[0m');
process.exitCode = failed.length && 1;
`;

export const LONG_TURN_FILES = {
  ...Object.fromEntries(
    MODULES.map((name) => [`src/${name}.js`, `// The ${name}.\nexport const total = (sum) => sum;\n`]),
  ),
  'test.js': RUNNER,
  'serve.js': "console.log('\\x1b[32mReady\\x1b[0m on port 5173'); setInterval(() => {}, 1000);",
};
export const LONG_TURN_RULES = ['Bash(node *)', 'Edit(src/**)'];
export const LONG_TURN_PROMPT = 'Cart totals sometimes show fractions of a cent';
/** Claude Code offers its to-do tools only with this. */
export const LONG_TURN_ENV = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: '0' };

export function longTurn(repo: string) {
  const file = (name: string) => join(repo, 'src', `${name}.js`);
  const read = (name: string) => tool('Read', { file_path: file(name) });
  const search = (word: string) => bash(`grep -rn ${word} src`);
  const round = (name: string) =>
    tool('Edit', { file_path: file(name), old_string: '=> sum', new_string: '=> Math.round(sum * 100) / 100' });
  const todos = (done: number) =>
    tool('TodoWrite', {
      todos: ['Find where totals are worked out', 'Round them once', 'Check the preview'].map((content, index) => ({
        content,
        activeForm: content,
        status: index < done ? 'completed' : index === done ? 'in_progress' : 'pending',
      })),
    });
  return [
    [think('It may be the discount.'), say("I'll find where totals are worked out."), todos(0), ...MODULES.map(read)],
    ['total', 'sum', 'export', 'const', 'cart', 'refund', 'tax', 'coupon'].map(search),
    [bash('git status --short'), bash('git log --oneline'), bash('ls src')],
    [bash('node test.js')],
    [say('Two modules never round. The others only pass a sum on.'), round('cart'), round('refund'), round('invoice')],
    [todos(1), ...MODULES.slice(5).map((name) => bash(`cat src/${name}.js`))],
    [...MODULES.slice(0, 9).map((name) => bash(`wc -l src/${name}.js`)), bash('git diff --stat')],
    [bash('node test.js'), search('round'), todos(2)],
    [tool('Bash', { command: 'node serve.js', run_in_background: true })],
    [
      say(
        'Totals are now rounded once, in `src/cart.js:2` and [the refund](src/refund.js#L2). Sums were off by 3~5 or 7~9 tenths of a cent. All 302 tests pass, and the preview is running.',
      ),
    ],
  ];
}
