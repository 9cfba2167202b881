import { type RefObject, useEffect } from 'react';
import { patternOf } from '../../shared/search.ts';
import { loadPageOf, unfold, useTranscript } from '../transcript/items.ts';
import { useFind } from './find.ts';

/** How long after a jump the match is kept in view, while the rows around it load and are measured. */
const SETTLING_MS = 600;
const MAX_HIGHLIGHTS = 2000;

function rangesIn(root: Element, term: string): Range[] {
  const pattern = patternOf(term, 'g');
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  // Highlighted code is many small nodes, and a match can span them.
  while (walker.nextNode()) {
    pieces.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.nodeValue;
  }
  for (const { index, 0: match } of text.matchAll(pattern).take(MAX_HIGHLIGHTS)) {
    const first = pieces.findLast(({ start }) => start <= index);
    const last = pieces.findLast(({ start }) => start < index + match.length);
    if (!first || !last) continue;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + match.length - last.start);
    ranges.push(range);
  }
  return ranges;
}

/** Marks the term that is being looked for in the transcript, and scrolls to the chosen match. */
export function useMatchHighlights(
  scroller: RefObject<HTMLElement | null>,
  scrollToItem: (seq: number) => void,
  pin: (on: boolean) => void,
): void {
  const { sessionId, term, target } = useFind();
  const active = useTranscript((transcript) => transcript.loaded && transcript.sessionId === sessionId);
  useEffect(() => {
    const element = scroller.current;
    if (!element || !active || !term) return;
    let frame = 0;
    let settledAt = 0;
    const redraw = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(draw);
    };
    function draw(): void {
      if (!element) return;
      const row = element.querySelector(`[data-seq="${target?.seq}"]`);
      const current = row ? rangesIn(row, term) : [];
      CSS.highlights.set('found', new Highlight(...rangesIn(element, term)));
      CSS.highlights.set('current', new Highlight(...current));
      if (!target || performance.now() > settledAt) return;
      pin(false);
      const box = (current[0] ?? row)?.getBoundingClientRect();
      const view = element.getBoundingClientRect();
      if (!box) scrollToItem(target.seq);
      else if (box.top < view.top || box.top > view.bottom - 40)
        element.scrollBy({ top: box.top - view.top - view.height / 3 });
      redraw();
    }
    const observer = new MutationObserver(redraw);
    observer.observe(element, { childList: true, subtree: true, characterData: true });
    let current = true;
    if (target) unfold(target.seq);
    void (target ? loadPageOf(target.seq) : Promise.resolve()).then(() => {
      settledAt = performance.now() + SETTLING_MS;
      if (current) redraw();
    });
    return () => {
      current = false;
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights.clear();
    };
  }, [scroller, scrollToItem, pin, active, term, target]);
}
