// Finds the runs of routine calls, which the transcript folds into one line each.
import { isHazard } from '../../shared/action.ts';
import { plural } from '../../shared/text.ts';
import type { Item, ToolItem } from '../../shared/transcript.ts';
import { capitalised } from '../ui/format.ts';

/** Its items are those from `first` to `last`. */
export interface Run {
  first: number;
  last: number;
}

const FEWEST_CALLS = 2;

export function subagentOf(item: Item | undefined): string | undefined {
  if (item?.kind === 'tool') return item.call.subagent;
  return item && 'subagent' in item ? item.subagent : undefined;
}

/** It went well, edited nothing, and neither needed the person nor calls for a second look. */
function isRoutine({ call, status, decision, review, blocked }: ToolItem): boolean {
  if (status !== 'done' || call.action.kind === 'write' || blocked?.length) return false;
  if (review && (review.status !== 'approved' || isHazard(review.risk ?? 'low'))) return false;
  return !decision || (decision.outcome === 'allowed' && decision.by !== 'person' && decision.place !== 'outside');
}

function folds(item: Item | undefined): boolean {
  if (item?.kind === 'thinking') return !item.streaming;
  return item?.kind === 'tool' && isRoutine(item);
}

/** Returns the first item that it has not looked at. */
function findAround(items: ReadonlyMap<number, Item>, runs: Map<number, Run>, changed: number): number {
  let seq = changed;
  while (folds(items.get(seq - 1))) seq--;
  while (seq <= changed || folds(items.get(seq))) {
    const first = seq;
    const subagent = subagentOf(items.get(first));
    let calls = 0;
    for (; folds(items.get(seq)) && subagentOf(items.get(seq)) === subagent; seq++)
      if (items.get(seq)?.kind === 'tool') calls++;
    seq = Math.max(seq, first + 1);
    const run = calls >= FEWEST_CALLS ? { first, last: seq - 1 } : undefined;
    for (let each = first; each < seq; each++) {
      if (run) runs.set(each, run);
      else runs.delete(each);
    }
  }
  return seq;
}

/** Brings `runs`, which has each folded item's run, up to date. */
export function findRuns(items: ReadonlyMap<number, Item>, runs: Map<number, Run>, changed: { seq: number }[]): void {
  let next = 0;
  for (const { seq } of changed.toSorted((a, b) => a.seq - b.seq)) if (seq >= next) next = findAround(items, runs, seq);
}

const times = (count: number): string => (count === 1 ? 'once' : plural(count, 'time'));

const PHRASES = {
  read: (count: number) => `read ${plural(count, 'file')}`,
  search: (count: number) => `searched ${times(count)}`,
  shell: (count: number) => `ran ${plural(count, 'command')}`,
  url: (count: number) => `fetched ${plural(count, 'page')}`,
  network: (count: number) => `connected to ${plural(count, 'host')}`,
  subagent: (count: number) => `used ${plural(count, 'sub-agent')}`,
  tool: (count: number) => `used ${plural(count, 'tool')}`,
  todos: () => 'updated the to-do list',
};

/** What a call counts as. The same file or host counts once. */
function countedAs({ seq, call: { action }, todos }: ToolItem): [keyof typeof PHRASES, (string | number)[]] {
  if (todos) return ['todos', [seq]];
  if (action.kind === 'read') return action.search ? ['search', [seq]] : ['read', action.paths];
  if (action.kind === 'network') return ['network', [action.host]];
  if (action.kind === 'shell' || action.kind === 'url') return [action.kind, [seq]];
  return [action.kind === 'other' && action.delegates ? 'subagent' : 'tool', [seq]];
}

/** Such as "Read 12 files, ran 4 commands". */
export function runInWords(items: ReadonlyMap<number, Item>, { first, last }: Run): string {
  const counted = new Map<string, Set<string | number>>();
  for (let seq = first; seq <= last; seq++) {
    const item = items.get(seq);
    if (item?.kind !== 'tool') continue;
    const [kind, things] = countedAs(item);
    const all = counted.get(kind) ?? new Set();
    for (const thing of things) all.add(thing);
    counted.set(kind, all);
  }
  const phrases = Object.entries(PHRASES).flatMap(([kind, phrase]) => {
    const count = counted.get(kind)?.size;
    return count ? phrase(count) : [];
  });
  return capitalised(phrases.join(', '));
}
