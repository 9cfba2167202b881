// Turns a pinned release in test/fixtures back into a home folder. It uses nothing of main/.
import Sqlite from 'better-sqlite3';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { type Machine, projectRoot, writeFiles } from './machine.ts';

/** Long texts repeat this, and a fixture holds only the count. */
export const FILLER = 'retrying... ';

/** What differs from one run to the next. Claude Code names a folder after the path, with dashes. */
export const placeholders = (machine: Machine, relayUrl: string) => ({
  '{{root}}': machine.root,
  '{{dashed-root}}': machine.root.replace(/[^a-zA-Z\d]/g, '-'),
  '{{relay}}': relayUrl,
});

/** A tree is kept as `git ls-tree` prints it, and any other object as it is. */
function bytesOfObject(type: string, lines: string[]) {
  if (type !== 'tree') return Buffer.from(lines.join('\n'));
  const entries = lines.filter(Boolean).map((line) => /^0?(\d+) \w+ (\w+)\t(.*)$/.exec(line));
  return Buffer.concat(
    entries.flatMap(([, mode, id, name]) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')]),
  );
}

function writeObject(gitFolder: string, name: string, lines: string[]) {
  const [type, id] = name.split(' ');
  const bytes = bytesOfObject(type, lines);
  const file = join(gitFolder, 'objects', id.slice(0, 2), id.slice(2));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, deflateSync(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes])));
}

/** Returns a way to read the fixture's other files, with their placeholders filled in. */
export function restoreRelease(name: string, machine: Machine, relayUrl: string, moreSql = '') {
  function read(file: string) {
    let text = readFileSync(join(projectRoot, 'test/fixtures', name, file), 'utf8');
    for (const [mark, value] of Object.entries(placeholders(machine, relayUrl))) text = text.replaceAll(mark, value);
    return text.replace(/\{\{filler (\d+)\}\}/g, (_, count) => FILLER.repeat(Number(count)));
  }

  for (const [path, lines] of Object.entries(JSON.parse(read('home.json'))))
    writeFiles(machine.home, { [path]: lines.join('\n') });

  for (const [path, { objects, index }] of Object.entries(JSON.parse(read('git.json')))) {
    const gitFolder = join(machine.home, path);
    mkdirSync(join(gitFolder, 'refs'), { recursive: true });
    for (const [object, lines] of Object.entries(objects)) writeObject(gitFolder, object, lines);
    machine.git(machine.home, '--git-dir', gitFolder, 'read-tree', index);
  }

  const db = new Sqlite(join(machine.data, 'gatehouse.db'));
  db.function('deflate', (text: string) => deflateSync(text, { level: 1 }));
  db.exec(`BEGIN; ${read('gatehouse.sql')} ${moreSql}; COMMIT;`);
  db.pragma('journal_mode = WAL');
  db.close();
  return read;
}
