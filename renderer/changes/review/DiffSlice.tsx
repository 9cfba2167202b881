import { GitCommitHorizontal, Undo2, UnfoldVertical } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { FileDiff } from '../../../shared/changes.ts';
import { plural } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { EscapedText } from '../../ui/EscapedText.tsx';
import { Note } from '../../ui/Note.tsx';
import { DiffLine } from './DiffLine.tsx';
import {
  changedLines,
  type FileInReview,
  isLong,
  keyOf,
  loadDiff,
  rowsOf,
  showMoreContext,
  useFileDiffs,
} from './file-diffs.ts';
import { LongDiff } from './LongDiff.tsx';
import { commit, revert } from './review-actions.ts';
import type { ReviewRow } from './review-rows.ts';
import { rowsInSlice } from './review-items.ts';

const ROW_PX = 19;
/** So that a file which is only scrolled past starts no git. */
const LOAD_AFTER_MS = 30;

function Images({ images: { before, after } }: Required<Pick<FileDiff, 'images'>>): ReactNode {
  return (
    <div className="image-pair">
      {Object.entries({ Before: before, After: after }).map(
        ([name, source]) =>
          source && (
            <figure key={name}>
              <img src={source} alt={name} />
              <figcaption>{name}</figcaption>
            </figure>
          ),
      )}
    </div>
  );
}

function Row({ row, split, ...target }: FileInReview & { row: ReviewRow; split: boolean }): ReactNode {
  const { sessionId, file, comparison } = target;
  if (row.kind === 'line') return <DiffLine sessionId={sessionId} path={file.path} pair={row.pair} split={split} />;
  if (row.kind === 'gap')
    return (
      <button type="button" className="diff-gap" onClick={() => void showMoreContext(target, row.gap)}>
        <UnfoldVertical aria-hidden />
        {row.hidden === undefined ? 'More lines' : plural(row.hidden, 'unchanged line')}
      </button>
    );
  const { hunk, index } = row;
  return (
    <div
      className="hunk-bar"
      role="group"
      aria-label={`Hunk ${index + 1} of ${file.path}`}
      tabIndex={-1}
      data-hunk={`${index} ${file.path}`}
    >
      <code className="grow truncate">
        <EscapedText text={hunk.section} />
      </code>
      <Button variant="quiet" icon={Undo2} onClick={() => void revert(target, hunk)}>
        Revert hunk
      </Button>
      {comparison.view === 'uncommitted' && (
        <Button
          variant="quiet"
          icon={GitCommitHorizontal}
          onClick={() => commit(target, file.change === 'modified' ? hunk : undefined)}
        >
          Commit hunk…
        </Button>
      )}
    </div>
  );
}

interface Props extends FileInReview {
  slice: number;
  slices: number;
  split: boolean;
}

/** One of the equal parts into which a file's rows are cut, so that only those near the screen are drawn. */
export function DiffSlice({ slice, slices, split, ...target }: Props): ReactNode {
  const { sessionId, comparison, file } = target;
  const diff = useFileDiffs((all) => all[keyOf(file)]);
  const waitsForClick = isLong(file);
  useEffect(() => {
    if (diff || waitsForClick) return;
    const timer = setTimeout(() => void loadDiff({ sessionId, comparison, file }), LOAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [diff, waitsForClick, sessionId, comparison, file]);

  if (!diff && waitsForClick)
    return (
      <button type="button" className="diff-gap" onClick={() => void loadDiff(target)}>
        <UnfoldVertical aria-hidden />
        Show {plural(changedLines(file), 'changed line')}
      </button>
    );
  if (!diff) return <div style={{ height: ROW_PX * (changedLines(file) / slices + 4) }} />;
  return (
    <div className="diff">
      {slice === 0 && diff.problem && <Note level="error" problem={diff.problem} />}
      {slice === 0 && diff.note && <p className="diff-note">{diff.note}</p>}
      {slice === 0 && diff.images && <Images images={diff.images} />}
      {slice === 0 && !diff.parsed && diff.hunks && (
        <LongDiff sessionId={sessionId} path={file.path} hunks={diff.hunks} split={split} />
      )}
      {rowsInSlice(rowsOf(diff, split), slice, slices).map((row, index) => (
        <Row key={index} row={row} split={split} {...target} />
      ))}
    </div>
  );
}
