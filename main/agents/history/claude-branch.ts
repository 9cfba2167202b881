import { z } from 'zod';
import { maybeText, text } from '../schemas.ts';

const link = z.object({
  type: text,
  uuid: text,
  parentUuid: maybeText,
  /** A compaction starts a new tree, and names the old one's end here. */
  logicalParentUuid: maybeText,
  isSidechain: z.boolean().nullish(),
  message: z.object({ id: maybeText }).optional().catch(undefined),
});
const rewind = z.object({ type: z.literal('last-prompt'), explicit: z.literal(true), leafUuid: maybeText });

interface Node {
  line: number;
  parent?: Node;
}

/**
 * The numbers of the lines that the conversation still consists of. A session's file is a tree, since a rewind only
 * adds to it, and the live branch is the one that was written last.
 */
export async function liveLines(lines: AsyncIterable<unknown>): Promise<Set<number>> {
  const nodes = new Map<string, Node>();
  /** Each block of a reply is a row. With parallel calls, the branch can pass some of them by. */
  const replies = new Map<string, number[]>();
  const replyOfLine = new Map<number, number[]>();
  let leaf: Node | undefined;
  let line = -1;
  for await (const value of lines) {
    line++;
    const row = link.safeParse(value).data;
    if (!row) {
      const to = rewind.safeParse(value).data;
      if (to) leaf = to.leafUuid ? (nodes.get(to.leafUuid) ?? leaf) : undefined;
      continue;
    }
    if (row.isSidechain || nodes.has(row.uuid)) continue;
    const parentId = row.parentUuid ?? row.logicalParentUuid;
    // Where the parent's line is damaged, the row before takes its place.
    const node = { line, parent: parentId ? (nodes.get(parentId) ?? leaf) : undefined };
    nodes.set(row.uuid, node);
    if (row.type !== 'progress') leaf = node;
    if (!row.message?.id) continue;
    const blocks = replies.get(row.message.id) ?? [];
    blocks.push(line);
    replies.set(row.message.id, blocks);
    replyOfLine.set(line, blocks);
  }
  const live = new Set<number>();
  for (let node = leaf; node; node = node.parent) {
    if (!live.has(node.line)) for (const each of replyOfLine.get(node.line) ?? [node.line]) live.add(each);
  }
  return live;
}
