import type { Database } from 'better-sqlite3';
import { MOST_MATCHES, patternOf, searchedText, type SearchHit, type SearchPage } from '../../../shared/search.ts';
import { safeCut } from '../../../shared/text.ts';
import type { Item } from '../../../shared/transcript.ts';

export interface SearchTable {
  /** Indexes a little of what is new, so that no decision waits long behind it. True once nothing is left. */
  index(): boolean;
  /** Newest first. For a reader. */
  page(term: string, before?: number): SearchPage;
  /** The newest matching items of one session, in order. For a reader. */
  within(sessionId: string, term: string): number[];
}

interface Row {
  id: number;
  sessionId: string;
  json: string;
}

const INDEXED_AT_ONCE = { items: 200, chars: 100_000 };
const PAGE = 20;
const TRIGRAM = 3;
const SCANNED_AT_ONCE = 100_000;
const CONTEXT = { before: 30, after: 120 };
const COLUMNS = 'items.id, session_id AS sessionId, coalesce(whole, preview) AS json';
const BODIES = 'LEFT JOIN item_bodies ON item_id = items.id';

function hitIn({ sessionId, json }: Row, pattern: RegExp): SearchHit | undefined {
  const item = JSON.parse(json) as Item;
  const text = searchedText(item);
  const match = pattern.exec(text);
  if (!match) return undefined;
  const start = match.index;
  const end = match.index + match[0].length;
  const part = (from: number, to: number): string =>
    text.slice(safeCut(text, Math.max(0, from)), safeCut(text, to)).replace(/\s+/g, ' ');
  const before = (start > CONTEXT.before ? '…' : '') + part(start - CONTEXT.before, start);
  return { sessionId, seq: item.seq, at: item.at, snippet: [before, match[0], part(end, end + CONTEXT.after)] };
}

export function searchTable(db: Database): SearchTable {
  const waiting = db
    .prepare<[], number>(`SELECT id FROM items WHERE NOT indexed ORDER BY id LIMIT ${INDEXED_AT_ONCE.items}`)
    .pluck();
  const one = db.prepare<[number], Row>(`SELECT ${COLUMNS} FROM items ${BODIES} WHERE items.id = ?`);
  const put = db.prepare('INSERT OR REPLACE INTO search (rowid, text) VALUES (?, ?)');
  const done = db.prepare('UPDATE items SET indexed = 1 WHERE id = ?');
  const matching = db.prepare<[string, number], Row>(`
    SELECT ${COLUMNS} FROM (SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ${PAGE}) AS found
    JOIN items ON items.id = found.rowid ${BODIES} ORDER BY items.id DESC`);
  const newest = db.prepare<[number], Row>(
    `SELECT ${COLUMNS} FROM items ${BODIES} WHERE items.id < ? ORDER BY items.id DESC`,
  );
  const ofSession = db.prepare<[string], Row>(
    `SELECT ${COLUMNS} FROM items ${BODIES} WHERE session_id = ? ORDER BY seq DESC`,
  );

  /** Trigrams cannot find one or two characters, which make a whole word in many languages. */
  function scan(pattern: RegExp, before: number): SearchPage {
    const hits: SearchHit[] = [];
    let scanned = 0;
    for (const row of newest.iterate(before)) {
      const hit = hitIn(row, pattern);
      if (hit) hits.push(hit);
      if (hits.length === PAGE || ++scanned === SCANNED_AT_ONCE) return { hits, next: row.id };
    }
    return { hits };
  }

  return {
    index() {
      const ids = waiting.all();
      let chars = 0;
      for (const id of ids) {
        if (chars > INDEXED_AT_ONCE.chars) return false;
        const text = searchedText(JSON.parse(one.get(id)?.json ?? '') as Item);
        if (text) put.run(id, text);
        done.run(id);
        chars += text.length;
      }
      return ids.length < INDEXED_AT_ONCE.items;
    },
    page(term, before = Number.MAX_SAFE_INTEGER) {
      const pattern = patternOf(term);
      if ([...term].length < TRIGRAM || term.includes('\0')) return scan(pattern, before);
      const rows = matching.all(`"${term.replaceAll('"', '""')}"`, before);
      return { hits: rows.flatMap((row) => hitIn(row, pattern) ?? []), next: rows[PAGE - 1]?.id };
    },
    within(sessionId, term) {
      const pattern: RegExp = patternOf(term);
      const found: number[] = [];
      for (const row of ofSession.iterate(sessionId)) {
        const hit = hitIn(row, pattern);
        if (hit && found.push(hit.seq) === MOST_MATCHES) break;
      }
      return found.reverse();
    },
  };
}
