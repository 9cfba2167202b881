import type { Database } from 'better-sqlite3';
import { isWithinAny, type Stretch } from '../../../shared/conversation.ts';
import { safeCut } from '../../../shared/text.ts';
import { itemAsText } from '../../../shared/transcript-text.ts';
import type { Item } from '../../../shared/transcript.ts';

/** How an agent can be brought to know a conversation as it was at some point. */
export interface Memory {
  /** The last mark before that point. Without one, the agent starts from nothing. */
  resumeToken?: string;
  /** What was said since, which the agent must get as text. With a token it is there even if it is empty. */
  recap?: Stretch;
}

/** Reads a transcript as its agent knows it: without what was rewound, and only since it was last cleared. */
export interface HistoryTable {
  memoryBefore(sessionId: string, seq: number, rewound: Stretch[]): Memory;
  /** The last `chars` characters of a stretch. With `pastClears`, it goes on to what was cleared. */
  asText(sessionId: string, stretch: Stretch, rewound: Stretch[], chars: number, pastClears?: boolean): string;
  hasImported(sessionId: string): boolean;
  /** Gives a new session the items before `seq`. They have been reported once, and are not again. */
  copy(fromId: string, toId: string, seq: number): void;
}

export function historyTable(db: Database): HistoryTable {
  const newestFirst = db
    .prepare<[string, number, number], string>(
      `SELECT coalesce(whole, preview) FROM items LEFT JOIN item_bodies ON item_id = id
      WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq DESC`,
    )
    .pluck();
  const imported = db.prepare<[string]>("SELECT 1 FROM items WHERE session_id = ? AND preview ->> 'imported' LIMIT 1");
  const copyItems = db.prepare(`
    INSERT INTO items (session_id, seq, unfinished, typed, reported, preview)
    SELECT :toId, seq, unfinished, typed, 1, preview FROM items WHERE session_id = :fromId AND seq < :seq ORDER BY seq`);
  const copyBodies = db.prepare(`
    INSERT INTO item_bodies
    SELECT copy.id, whole FROM items AS copy
      JOIN items AS original ON original.session_id = :fromId AND original.seq = copy.seq
      JOIN item_bodies ON item_id = original.id
    WHERE copy.session_id = :toId`);

  function* known(sessionId: string, { from, to }: Stretch, rewound: Stretch[], pastClears = false): Generator<Item> {
    for (const json of newestFirst.iterate(sessionId, from, to)) {
      const item = JSON.parse(json) as Item;
      if (isWithinAny(rewound, item.seq)) continue;
      if (item.kind === 'notice' && item.cleared && !pastClears) return;
      yield item;
    }
  }

  return {
    memoryBefore(sessionId, seq, rewound) {
      let from = seq;
      for (const item of known(sessionId, { from: 0, to: seq }, rewound)) {
        if (item.kind === 'turn' && item.mark) return { resumeToken: item.mark, recap: { from, to: seq } };
        if (itemAsText(item) !== '') from = item.seq;
      }
      return from < seq ? { recap: { from, to: seq } } : {};
    },
    asText(sessionId, stretch, rewound, chars, pastClears) {
      let text = '';
      for (const item of known(sessionId, stretch, rewound, pastClears)) {
        text = itemAsText(item) + text;
        if (text.length > chars) return text.slice(safeCut(text, text.length - chars + 1));
      }
      return text;
    },
    hasImported: (sessionId) => imported.get(sessionId) !== undefined,
    copy(fromId, toId, seq) {
      copyItems.run({ fromId, toId, seq });
      copyBodies.run({ fromId, toId });
    },
  };
}
