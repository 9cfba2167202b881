import './transcript.css';
import { ArrowDown } from 'lucide-react';
import {
  memo,
  type ReactNode,
  type Ref,
  useCallback,
  useDeferredValue,
  useEffect,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useMatchHighlights } from '../search/useMatchHighlights.ts';
import { Button } from '../ui/Button.tsx';
import { jumpToEdge } from '../ui/edge-keys.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { LinkedFolder } from '../ui/FileLink.tsx';
import { isParserCold } from '../ui/Markdown.tsx';
import { loadPageOf, useTranscript } from './items.ts';
import { ItemView } from './ItemView.tsx';
import { useFolding } from './RunLine.tsx';
import { exceedsLines } from './ShowAll.tsx';
import { useItemRange } from './useItemRange.ts';

const MAX_IMMEDIATE = { chars: 500, lines: 20 };
const isHeavy = (text: string): boolean =>
  isParserCold() || text.length > MAX_IMMEDIATE.chars || exceedsLines(text, MAX_IMMEDIATE.lines);
const guessedHeight = (text: string): number => 20 * (text.split('\n').length + text.length / 200);

interface RowProps {
  seq: number;
  folder: string;
  /** The height that the list has reserved for a row. A shorter placeholder would make the text jump. */
  reservedHeight: (seq: number) => number;
}

const Row = memo(function Row({ seq, folder, reservedHeight }: RowProps): ReactNode {
  const item = useTranscript((transcript) => transcript.items.get(seq));
  const missing = !item;
  useEffect(() => {
    if (missing) void loadPageOf(seq);
  }, [missing, seq]);
  // The list mounts too many rows until it has measured them. A long reply starts as an empty box of about its height,
  // so that the list can unmount the rows that are out of view before their Markdown is rendered.
  const drawn = useDeferredValue(!missing, false);
  const [heavy] = useState(() => missing || (item.kind === 'reply' && isHeavy(item.text)));
  const [minHeight] = useState(() => reservedHeight(seq));
  const { leads, shown } = useFolding(seq);
  // A folded item keeps its place in the list, with no height, so that folding moves no other row.
  if (!shown && !leads) return null;
  if (!item) return <div className="item placeholder" style={{ minHeight }} />;
  if (heavy && !drawn && item.kind === 'reply' && isHeavy(item.text))
    return <div className="item" style={{ height: guessedHeight(item.text), minHeight }} />;
  return (
    <div
      className={`item item-${item.kind} ${item.kind === 'reply' && item.leadIn === '' ? 'joined' : ''}`}
      data-seq={seq}
    >
      <ErrorBoundary>
        <ItemView item={item} folder={folder} />
      </ErrorBoundary>
    </div>
  );
});

function More(props: { onClick: () => void; children: string }): ReactNode {
  return (
    <div className="transcript-more">
      <Button {...props} />
    </div>
  );
}

export interface TranscriptHandle {
  follow(): void;
}

interface Props {
  folder: string;
  /** Shown while there are no items. */
  empty: ReactNode;
  ref: Ref<TranscriptHandle>;
}

export function Transcript({ folder, empty, ref }: Props): ReactNode {
  const count = useTranscript((transcript) => (transcript.loaded ? transcript.count : undefined));
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { first, end, following, pin, scrollToItem, showEarlier, showLater } = useItemRange(count ?? 0, scroller, list);
  useMatchHighlights(scroller, scrollToItem, pin);
  useImperativeHandle(ref, () => ({ follow: () => pin(true) }), [pin]);
  const slots = useMemo((): ArrayLike<undefined> => ({ length: end - first }), [first, end]);
  const reservedHeight = useCallback((seq: number) => list.current?.getItemSize(seq - first) ?? 0, [first]);
  function toStart(): void {
    pin(false);
    scroller.current?.scrollTo({ top: 0 });
  }
  return (
    <div className="transcript-frame">
      <div
        ref={scroller}
        className="transcript"
        role="log"
        aria-label="Transcript"
        tabIndex={0}
        onKeyDown={(event) => jumpToEdge(event, toStart, () => pin(true))}
      >
        <div className="transcript-column virtual">
          <LinkedFolder value={folder}>
            <Virtualizer key={first} ref={list} data={slots} scrollRef={scroller} bufferSize={300} startMargin={16}>
              {(_, index) => (
                <>
                  {index === 0 && first > 0 && <More onClick={showEarlier}>Show earlier</More>}
                  <Row seq={first + index} folder={folder} reservedHeight={reservedHeight} />
                  {first + index === end - 1 && end !== count && <More onClick={showLater}>Show later</More>}
                </>
              )}
            </Virtualizer>
          </LinkedFolder>
        </div>
      </div>
      {count === 0 && <div className="transcript-empty">{empty}</div>}
      {!following && (
        <Button className="jump-to-end" icon={ArrowDown} onClick={() => pin(true)}>
          Jump to latest
        </Button>
      )}
    </div>
  );
}
