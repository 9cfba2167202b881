import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LineComment } from '../../../shared/changes.ts';
import type { DiffRow } from '../../action/diff-rows.ts';
import { Button } from '../../ui/Button.tsx';
import { Highlighted } from '../../ui/Highlighted.tsx';
import { editComments, isSameLine, useComments } from '../comments.ts';
import { changedWords, type Pair } from './pairs.ts';

const SIGNS = { added: '+', removed: '−', context: '', hunk: '' };

interface FileRef {
  sessionId: string;
  path: string;
}

const commentAnchorOf = (path: string, row?: DiffRow): Omit<LineComment, 'text'> | undefined =>
  row?.number === undefined
    ? undefined
    : { path, side: row.kind === 'removed' ? 'old' : 'new', line: row.number, code: row.text };

function Cell({ sessionId, path, row, other, left }: FileRef & Pair & { left?: boolean }): ReactNode {
  if (!row) return <div className="diff-row absent" />;
  const anchor = commentAnchorOf(path, row);
  const number = left && row.kind === 'context' ? row.oldNumber : row.number;
  const comment = (at: NonNullable<typeof anchor>): void =>
    editComments(sessionId, (all) => (all.some((each) => isSameLine(each, at)) ? all : [...all, { ...at, text: '' }]));
  return (
    <div className={`diff-row ${row.kind}`}>
      {anchor ? (
        <button
          type="button"
          className="diff-number"
          aria-label={`Comment on ${row.kind === 'removed' ? 'removed ' : ''}line ${anchor.line}`}
          onClick={() => comment(anchor)}
        >
          {number}
        </button>
      ) : (
        <span className="diff-number" />
      )}
      <span className="diff-sign">{SIGNS[row.kind]}</span>
      <span className="diff-text">
        <Highlighted
          code={row.text}
          language={row.kind === 'hunk' ? undefined : path.split('.').at(-1)?.toLowerCase()}
          marks={other && changedWords(row.text, other.text)}
          exact
        />
      </span>
    </div>
  );
}

function CommentBox({ sessionId, comment }: { sessionId: string; comment: LineComment }): ReactNode {
  const remove = (): void => editComments(sessionId, (all) => all.filter((each) => !isSameLine(each, comment)));
  return (
    <div className="comment">
      <textarea
        className="field text grow"
        aria-label={`Your comment on line ${comment.line}`}
        placeholder="What should change here?"
        autoFocus={comment.text === ''}
        value={comment.text}
        onChange={({ target }) =>
          editComments(sessionId, (all) =>
            all.map((each) => (isSameLine(each, comment) ? { ...each, text: target.value } : each)),
          )
        }
        onBlur={() => {
          if (comment.text === '') remove();
        }}
        onKeyDown={({ key, currentTarget }) => {
          if (key === 'Escape') currentTarget.blur();
        }}
      />
      <Button variant="quiet" icon={Trash2} aria-label="Remove the comment" onClick={remove} />
    </div>
  );
}

export function DiffLine({
  pair: { row, other },
  split,
  ...where
}: FileRef & { pair: Pair; split: boolean }): ReactNode {
  const anchors = (split ? [row, other] : [row]).flatMap((each) => commentAnchorOf(where.path, each) ?? []);
  const comments = useComments(where.sessionId).filter((comment) =>
    anchors.some((anchor) => isSameLine(anchor, comment)),
  );
  return (
    <>
      {split && row?.kind !== 'hunk' ? (
        <div className="diff-pair">
          <Cell {...where} row={row} other={other} left />
          <Cell {...where} row={other} other={row} />
        </div>
      ) : (
        <Cell {...where} row={row} other={other} />
      )}
      {comments.map((comment) => (
        <CommentBox key={comment.side} sessionId={where.sessionId} comment={comment} />
      ))}
    </>
  );
}
