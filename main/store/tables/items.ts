import type { Database } from 'better-sqlite3';
import type { Stretch } from '../../../shared/conversation.ts';
import { type Item, PAGE_SIZE } from '../../../shared/transcript.ts';

export interface StoredItem {
  preview: Item;
  /** Present when the preview is clipped. */
  whole?: Item;
  /** True while the item still needs its agent. Such items are closed at the next start if the app dies. */
  unfinished: boolean;
}

export interface ItemsTable {
  put(sessionId: string, item: StoredItem): void;
  count(sessionId: string): number;
  /** Previews from `from` on, or the last ones. */
  page(sessionId: string, from?: number): Item[];
  whole(sessionId: string, seq: number): Item | undefined;
  /** All that the agent said in the turn that this item ends. */
  replyOfTurn(sessionId: string, seq: number): string;
  unfinished(): { sessionId: string; item: Item }[];
  /** What the person has sent lately, in any session, newest first. */
  recentPrompts(): string[];
  /** The person's last messages in one session, oldest first. A long one is cut. */
  lastMessages(sessionId: string, count: number, without?: Stretch[]): string[];
  /** Removes the end of a transcript. False once nothing was left. */
  removeSome(sessionId: string): boolean;
}

const REMOVED_AT_ONCE = 500;

const parse = (json: string): Item => JSON.parse(json) as Item;
const WITH_BODIES = 'coalesce(whole, preview) AS json FROM items LEFT JOIN item_bodies ON item_id = id';

export function itemsTable(db: Database): ItemsTable {
  const put = db
    .prepare<[string, number, number, number, string], number>(
      `
    INSERT INTO items (session_id, seq, unfinished, typed, preview) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET unfinished = excluded.unfinished, preview = excluded.preview, indexed = 0
    RETURNING id`,
    )
    .pluck();
  const putBody = db.prepare('INSERT OR REPLACE INTO item_bodies VALUES (?, ?)');
  const dropBody = db.prepare('DELETE FROM item_bodies WHERE item_id = ?');
  const last = db.prepare<[string], number | null>('SELECT max(seq) FROM items WHERE session_id = ?').pluck();
  const page = db
    .prepare<[string, number, number], string>(
      'SELECT preview FROM items WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT ?',
    )
    .pluck();
  const whole = db.prepare<[string, number], string>(`SELECT ${WITH_BODIES} WHERE session_id = ? AND seq = ?`).pluck();
  const unfinished = db.prepare<[], { sessionId: string; json: string }>(
    `SELECT session_id AS sessionId, ${WITH_BODIES} WHERE unfinished`,
  );
  const before = db
    .prepare<[string, number], string>('SELECT preview FROM items WHERE session_id = ? AND seq < ? ORDER BY seq DESC')
    .pluck();
  const prompts = db
    .prepare<[], string>("SELECT preview ->> 'text' FROM items WHERE typed ORDER BY id DESC LIMIT 200")
    .pluck();
  const messages = db
    .prepare<[string, string, number], string>(
      `SELECT preview ->> 'text' FROM items
      WHERE session_id = ? AND (typed OR (id IN (SELECT item_id FROM item_bodies) AND preview ->> 'kind' = 'prompt'))
        AND preview ->> 'automatic' IS NOT 1 AND preview ->> 'delivery' != 'unsent'
        AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE seq >= value ->> 'from' AND seq < value ->> 'to')
      ORDER BY seq DESC LIMIT ?`,
    )
    .pluck();
  const removeFrom = db.prepare('DELETE FROM items WHERE session_id = ? AND seq >= ?');
  const count = (sessionId: string): number => (last.get(sessionId) ?? -1) + 1;
  return {
    put(sessionId, item) {
      const typed = item.preview.kind === 'prompt' && !item.preview.automatic && !item.preview.imported && !item.whole;
      const id = put.get(
        sessionId,
        item.preview.seq,
        Number(item.unfinished),
        Number(typed),
        JSON.stringify(item.preview),
      );
      if (item.whole) putBody.run(id, JSON.stringify(item.whole));
      else dropBody.run(id);
    },
    count,
    page: (sessionId, from = count(sessionId) - PAGE_SIZE) => page.all(sessionId, from, PAGE_SIZE).map(parse),
    whole(sessionId, seq) {
      const json = whole.get(sessionId, seq);
      return json === undefined ? undefined : parse(json);
    },
    replyOfTurn(sessionId, seq) {
      const pieces: string[] = [];
      for (const json of before.iterate(sessionId, seq)) {
        const item = parse(json);
        if (item.kind === 'turn') break;
        const piece = item.kind === 'reply' && !item.subagent ? item.text : '\n\n';
        if (piece !== '\n\n' || pieces.at(-1) !== piece) pieces.push(piece);
      }
      return pieces.reverse().join('').trim();
    },
    recentPrompts: () => [...new Set(prompts.all())],
    lastMessages: (sessionId, most, without = []) => messages.all(sessionId, JSON.stringify(without), most).reverse(),
    removeSome: (sessionId) => removeFrom.run(sessionId, count(sessionId) - REMOVED_AT_ONCE).changes > 0,
    unfinished: () => unfinished.all().map(({ sessionId, json }) => ({ sessionId, item: parse(json) })),
  };
}
