import { stringify } from 'csv-stringify/sync';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type AuditEntry, type AuditFilter, subjectInFull } from '../../shared/audit.ts';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import type { Store } from '../store/store.ts';

const COLUMNS = [
  'time',
  'session',
  'agent',
  'repository',
  'kind',
  'tool',
  'action',
  'risk',
  'outcome',
  'decided_by',
  'which',
  'reason',
  'waited_ms',
  'place',
];

/** A cell that starts like a formula, even after blanks, gets an apostrophe that makes it text. */
const inert = (cell: string): string => (/^[\s\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r]/u.test(cell) ? `'${cell}` : cell);

function csvLine({ at, sessionId, agentId, repoPath, subject, decision }: AuditEntry): string {
  const [tool, risk] = subject.kind === 'call' ? [subject.tool, subject.risk] : [];
  const cells = [
    new Date(at).toISOString(),
    sessionId,
    agentId,
    repoPath,
    subject.kind,
    tool,
    subjectInFull(subject),
    risk,
    decision?.outcome ?? 'waiting',
    decision?.by,
    decision?.who,
    decision?.reason,
    decision?.waitedMs,
    decision?.place,
  ];
  return stringify([cells.map((cell) => inert(String(cell ?? '')))], { quoted: true, record_delimiter: 'windows' });
}

/** Writes every entry that matches, oldest first, and returns how many. */
export async function exportAudit(
  store: Store,
  filter: AuditFilter,
  format: 'csv' | 'jsonl',
  file: string,
): Promise<number> {
  let count = 0;
  async function* lines(): AsyncGenerator<string> {
    // Excel needs the mark to read UTF-8.
    if (format === 'csv') yield `\uFEFF${COLUMNS.join(',')}\r\n`;
    for (
      let page = await store.reader.audit.after(filter, 0);
      page.length > 0;
      page = await store.reader.audit.after(filter, page.at(-1)?.position ?? Infinity)
    ) {
      count += page.length;
      yield page
        .map(({ entry }) =>
          format === 'csv' ? csvLine(entry) : `${JSON.stringify({ ...entry, at: new Date(entry.at) })}\n`,
        )
        .join('');
    }
  }
  try {
    await pipeline(lines, createWriteStream(`${file}.part`, { mode: 0o600 }));
    await rename(`${file}.part`, file);
  } catch (error) {
    await rm(`${file}.part`, { force: true }).catch(() => undefined);
    throw new ProblemError({
      message: `${file} could not be written.`,
      hint: 'Choose another place.',
      detail: messageOf(error),
    });
  }
  return count;
}
