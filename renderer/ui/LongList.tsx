import { type ReactElement, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { VListHandle, VListProps } from 'virtua';
import { Button } from './Button.tsx';
import { VirtualList } from './VirtualList.tsx';

/** Chromium cuts an element off at 33 million device pixels, which would put later rows out of reach. */
const ROWS_PER_PART = 200_000;

interface Props<T> extends Omit<VListProps<T>, 'data' | 'children'> {
  rows: T[];
  /** The first row that passes this is scrolled to. */
  isMatch?: (row: T) => boolean;
  children: (row: T) => ReactElement;
}

/** A virtual list that shows very many rows a part at a time. */
export function LongList<T>({ rows, isMatch, children, ...rest }: Props<T>): ReactNode {
  const list = useRef<VListHandle>(null);
  const found = useMemo(() => (isMatch ? rows.findIndex(isMatch) : -1), [rows, isMatch]);
  const [chosen, choose] = useState<{ part: number; found: number }>();
  const parts = Math.ceil(rows.length / ROWS_PER_PART);
  const foundPart = Math.floor(found / ROWS_PER_PART);
  const part = Math.max(0, Math.min(chosen?.found === found ? chosen.part : foundPart, parts - 1));
  const shown = useMemo(() => rows.slice(part * ROWS_PER_PART, (part + 1) * ROWS_PER_PART), [rows, part]);
  useEffect(() => {
    if (part === foundPart) list.current?.scrollToIndex(found % ROWS_PER_PART, { align: 'center' });
  }, [found, foundPart, part]);
  return (
    <>
      {parts > 1 && (
        <div className="pager">
          <Button variant="quiet" disabled={part === 0} onClick={() => choose({ part: part - 1, found })}>
            Previous part
          </Button>
          Part {part + 1} of {parts}
          <Button variant="quiet" disabled={part === parts - 1} onClick={() => choose({ part: part + 1, found })}>
            Next part
          </Button>
        </div>
      )}
      <VirtualList key={part} ref={list} data={shown} role="group" {...rest}>
        {children}
      </VirtualList>
    </>
  );
}
