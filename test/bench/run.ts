// `npm run bench [-- section…] [--json]`
import { parseArgs } from 'node:util';
import { table } from './figures.ts';

const SECTIONS = {
  archive: async () => (await import('./archive.ts')).measure(),
  gate: async () => (await import('./gate.ts')).measure('held-out'),
  'gate-tuning': async () => (await import('./gate.ts')).measure('tune'),
};
const BY_NAME_ONLY = ['gate-tuning'];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { json: { type: 'boolean' } } });
const names =
  positionals.length > 0 ? positionals : Object.keys(SECTIONS).filter((name) => !BY_NAME_ONLY.includes(name));
const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`There is no section "${unknown}". Use: ${Object.keys(SECTIONS).join(', ')}.`);

const figures = [];
for (const name of names) {
  console.error(`measuring: ${name}`);
  figures.push(...(await SECTIONS[name]()));
}
console.log(values.json ? JSON.stringify(figures, null, 2) : table(figures));
