import './transcript.css';
import { ArrowDown } from 'lucide-react';
import { memo, type ReactNode, type Ref, useEffect, useImperativeHandle, useMemo, useRef } from 'react';
import { Virtualizer } from 'virtua';
import { Button } from '../ui/Button.tsx';
import { Fallible } from '../ui/Fallible.tsx';
import { loadPageOf, useTranscript } from './items.ts';
import { ItemView } from './ItemView.tsx';
import { useFollowEnd } from './useFollowEnd.ts';

const Row = memo(function Row({ seq, folder }: { seq: number; folder: string }): ReactNode {
  const item = useTranscript((transcript) => transcript.items.get(seq));
  const missing = !item;
  useEffect(() => {
    if (missing) void loadPageOf(seq);
  }, [missing, seq]);
  if (!item) return <div className="item placeholder" />;
  return (
    <div className={`item item-${item.kind}`}>
      <Fallible>
        <ItemView item={item} folder={folder} />
      </Fallible>
    </div>
  );
});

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
  const { following, follow } = useFollowEnd(scroller);
  useImperativeHandle(ref, () => ({ follow }), [follow]);
  const slots = useMemo((): ArrayLike<undefined> => ({ length: count ?? 0 }), [count]);
  return (
    <div className="transcript-frame">
      <div ref={scroller} className="transcript" role="log" aria-label="Transcript" tabIndex={0}>
        <div className="transcript-column">
          <Virtualizer data={slots} scrollRef={scroller} bufferSize={600} startMargin={16}>
            {(_, seq) => <Row seq={seq} folder={folder} />}
          </Virtualizer>
        </div>
      </div>
      {count === 0 && <div className="transcript-empty">{empty}</div>}
      {!following && (
        <Button className="jump-to-end" icon={ArrowDown} onClick={follow}>
          Jump to latest
        </Button>
      )}
    </div>
  );
}
