import './review.css';
import { Columns2, List, Rows2 } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { Comparison, ReviewFile } from '../../../shared/changes.ts';
import type { Session } from '../../../shared/session.ts';
import { plural } from '../../../shared/text.ts';
import { setPanes, useApp } from '../../state/app.ts';
import { Button } from '../../ui/Button.tsx';
import { VirtualList } from '../../ui/VirtualList.tsx';
import { DiffSlice } from './DiffSlice.tsx';
import { keepOnly, useFileDiffs } from './file-diffs.ts';
import { FileHeading } from './FileHeading.tsx';
import { FileList } from './FileList.tsx';
import { itemIndexAt, type Position, reviewItems } from './review-items.ts';
import { useReviewKeys } from './useReviewKeys.ts';
import { useReviewPosition } from './useReviewPosition.ts';
import { isViewed, useViewed } from './viewed.ts';

/** Fewer files are seen at a glance without a list. */
const FEWEST_LISTED = 3;

function Totals({ files, viewed }: { files: ReviewFile[]; viewed: number }): ReactNode {
  const sum = (side: 'added' | 'removed'): string =>
    files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0).toLocaleString('en-US');
  return (
    <small className="grow truncate">
      {plural(files.length, 'file')} <span className="count-added">+{sum('added')}</span>{' '}
      <span className="count-removed">−{sum('removed')}</span>
      {viewed > 0 && ` · ${viewed} viewed`}
    </small>
  );
}

/** Every changed file in one scroll. `first` is the comparison's first file. */
export function Review({
  session,
  comparison,
  first,
}: {
  session: Session;
  comparison: Comparison;
  first: ReviewFile;
}): ReactNode {
  const { id: sessionId, folder } = session;
  const { files } = comparison;
  const split = useApp((app) => app.panes.split);
  const marks = useViewed((viewed) => viewed.marks);
  const diffs = useFileDiffs();
  const items = useMemo(
    () => reviewItems(files, diffs, (file) => isViewed(marks, file), split),
    [files, diffs, marks, split],
  );
  useEffect(() => keepOnly(files), [files]);

  const list = useRef<VListHandle>(null);
  const frame = useRef<HTMLDivElement>(null);
  const [listed, setListed] = useState(files.length >= FEWEST_LISTED);
  const indexOf = (wanted: Position): number => itemIndexAt(items, wanted, diffs, split);
  const position = useReviewPosition({ files, items, indexOf, list, frame });
  const current = files.find(({ path }) => path === position.currentPath) ?? first;
  const onKeyDown = useReviewKeys(sessionId, comparison, position);

  return (
    <div ref={frame} className="review-frame" tabIndex={-1} onKeyDown={onKeyDown}>
      <div className="review-totals">
        <Totals files={files} viewed={files.filter((file) => isViewed(marks, file)).length} />
        <Button
          variant="quiet"
          icon={List}
          aria-label="List of files"
          aria-pressed={listed}
          onClick={() => setListed(!listed)}
        />
        <Button
          variant="quiet"
          icon={split ? Rows2 : Columns2}
          aria-label={split ? 'Show unified' : 'Show side by side'}
          onClick={() => setPanes({ split: !split })}
        />
      </div>
      {listed && <FileList files={files} current={current} onChoose={({ path }) => position.goTo({ path })} />}
      <VirtualList
        ref={list}
        data={items}
        className="review-scroll"
        style={{ height: undefined }}
        bufferSize={200}
        tabIndex={0}
        role="group"
        aria-label="Diffs"
        keepMounted={position.keepMounted}
        onScroll={position.onScroll}
        onWheel={position.followScroll}
        onPointerDown={position.followScroll}
      >
        {({ file, part }) =>
          part ? (
            <DiffSlice key={`${part.slice} ${file.path}`} {...{ sessionId, comparison, file, split, ...part }} />
          ) : (
            <FileHeading
              key={`heading ${file.path}`}
              {...{ sessionId, comparison, file, folder }}
              viewed={isViewed(marks, file)}
            />
          )
        }
      </VirtualList>
    </div>
  );
}
