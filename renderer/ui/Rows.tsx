import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';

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
  const list = useRef<VListHandle>(null);
  useEffect(() => {
    const index = sought ? rows.findIndex(sought) : -1;
    if (index >= 0) list.current?.scrollToIndex(index, { align: 'center' });
  }, [rows, sought, limit]);
  const shown = limit === undefined ? rows : rows.slice(0, limit);
  if (shown.length <= MOST_DRAWN_AT_ONCE)
    return shown.map((row, index) => <Fragment key={index}>{children(row)}</Fragment>);
  return (
    <VList ref={list} data={shown} style={{ height: 'min(420px, 45vh)' }} tabIndex={0} role="group" aria-label={label}>
      {(row) => <>{children(row)}</>}
    </VList>
  );
}
