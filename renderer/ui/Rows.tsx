import { Fragment, type ReactNode } from 'react';
import { LongList } from './LongList.tsx';

const MOST_DRAWN_AT_ONCE = 150;

interface Props<T> {
  rows: T[];
  label: string;
  /** Draws only this many. */
  limit?: number;
  /** Among many rows, the first that passes this is scrolled to. */
  sought?: (row: T) => boolean;
  children: (row: T) => ReactNode;
}

/** Any number of rows: a few are drawn in place, and many in a box that draws only what is in view. */
export function Rows<T>({ rows, label, limit, sought, children }: Props<T>): ReactNode {
  const shown = limit === undefined ? rows : rows.slice(0, limit);
  if (shown.length <= MOST_DRAWN_AT_ONCE)
    return shown.map((row, index) => <Fragment key={index}>{children(row)}</Fragment>);
  return (
    <LongList rows={shown} sought={sought} style={{ height: 'min(420px, 45vh)' }} tabIndex={0} aria-label={label}>
      {(row) => <>{children(row)}</>}
    </LongList>
  );
}
