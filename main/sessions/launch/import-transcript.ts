// Stores what happened in an agent's own CLI as part of a session's transcript.
import { splitMarkdown } from '../../../shared/markdown-parts.ts';
import type { Problem } from '../../../shared/problem.ts';
import { lastWords, plural } from '../../../shared/text.ts';
import type { Item } from '../../../shared/transcript.ts';
import type { Batch, Entry } from '../../agents/history/history.ts';
import type { Store } from '../../store/store.ts';
import { toStored } from '../record/items.ts';
import { REPLY_PART_SIZES, SAID_CHARS } from '../record/timeline.ts';

export interface Imported {
  /** The number of items that the transcript now has. */
  end: number;
  turns: number;
  skipped: number;
  /** The time of the latest entry. */
  until: number;
  lastSaid?: string;
}

const partsOf = (entry: Entry): Entry[] =>
  entry.kind === 'reply'
    ? splitMarkdown(entry, REPLY_PART_SIZES).map(({ text, leadIn }) => ({ ...entry, text, leadIn }))
    : [entry];

/** A batch at a time, so that other sessions' decisions get their turn. Entries up to the time `after` are left out. */
export async function importTranscript(
  store: Store,
  sessionId: string,
  batches: AsyncIterable<Batch>,
  after = 0,
): Promise<Imported> {
  const imported: Imported = { end: await store.tables.items.count(sessionId), turns: 0, skipped: 0, until: after };
  for await (const { entries, skipped } of batches) {
    const later = entries.filter(({ at }) => after === 0 || at > after);
    const items = later.flatMap(partsOf).map((entry): Item => ({ ...entry, seq: imported.end++, imported: true }));
    if (items.length > 0) await store.commit((tx) => items.forEach((item) => tx.items.put(sessionId, toStored(item))));
    const said = later.findLast((entry) => entry.kind === 'reply');
    if (said) imported.lastSaid = lastWords(said.text.slice(-4 * SAID_CHARS), SAID_CHARS);
    imported.turns += later.filter(({ kind }) => kind === 'turn').length;
    imported.skipped += skipped;
    imported.until = Math.max(imported.until, ...later.map(({ at }) => at));
  }
  return imported;
}

export function importNotice(agentName: string, { turns, skipped }: Imported, forked: boolean): Problem {
  const hints = [
    'Those calls did not pass the gate.',
    forked && 'It is still open elsewhere, so this session goes on from a copy.',
    skipped > 0 && `${plural(skipped, 'damaged or unknown line was', 'damaged or unknown lines were')} skipped.`,
  ];
  return { message: `Imported ${plural(turns, 'turn')} from ${agentName}.`, hint: hints.filter(Boolean).join(' ') };
}
