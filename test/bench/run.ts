// `npm run bench [-- section…] [--json]`. RUNS changes how often each figure is taken.
import { parseArgs } from 'node:util';
import { table } from './figures.ts';

// In this order, no section's sessions are in a profile that a later one needs unchanged.
const SECTIONS = [
  'start',
  'history',
  'rest',
  'calls',
  'streaming',
  'large',
  'review',
  'import',
  'requests',
  'terminal',
  'gate',
  'sessions',
  'sandbox',
  'checkpoints',
  'commit',
  'archive',
];
const BY_NAME_ONLY = ['gate-tuning'];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { json: { type: 'boolean' } } });
const known = [...SECTIONS, ...BY_NAME_ONLY];
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no section "${unknown}". Use: ${known.join(', ')}.`);

const figures = [];
for (const name of positionals.length > 0 ? known.filter((each) => positionals.includes(each)) : SECTIONS) {
  console.error(`measuring: ${name}`);
  const { measure } = await import(`./${name.replace('-tuning', '')}.ts`);
  const measured = await measure(name === 'gate-tuning' ? 'tune' : 'held-out');
  for (const { what, value, baseline = '' } of measured) console.error(`  ${what}: ${value} ${baseline}`);
  figures.push(...measured);
}
console.log(values.json ? JSON.stringify(figures, null, 2) : table(figures));
process.exit();
