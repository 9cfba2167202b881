import { Fragment, type ReactNode } from 'react';
import { LongList } from './LongList.tsx';

const MAX_PLAIN_ROWS = 150;

interface Props<T> {
  rows: T[];
  label: string;
  /** Draws only this many. */
  limit?: number;
  /** Among many rows, the first that passes this is scrolled to. */
  isMatch?: (row: T) => boolean;
  children: (row: T) => ReactNode;
}

/** Any number of rows: a few are drawn in place, and many in a box that draws only what is in view. */
export function Rows<T>({ rows, label, limit, isMatch, children }: Props<T>): ReactNode {
  const shown = limit === undefined ? rows : rows.slice(0, limit);
  if (shown.length <= MAX_PLAIN_ROWS)
    return shown.map((row, index) => <Fragment key={index}>{children(row)}</Fragment>);
  return (
    <LongList rows={shown} isMatch={isMatch} style={{ height: 'min(420px, 45vh)' }} tabIndex={0} aria-label={label}>
      {(row) => <>{children(row)}</>}
    </LongList>
  );
}
