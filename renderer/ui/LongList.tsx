import { type ReactElement, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { VListHandle, VListProps } from 'virtua';
import { Button } from './Button.tsx';
import { VirtualList } from './VirtualList.tsx';

/** Chromium cuts an element off at 33 million device pixels, which would put later rows out of reach. */
const ROWS_IN_A_PART = 200_000;

interface Props<T> extends Omit<VListProps<T>, 'data' | 'children'> {
  rows: T[];
  /** The first row that passes this is scrolled to. */
  sought?: (row: T) => boolean;
  children: (row: T) => ReactElement;
}

/** A virtual list that shows very many rows a part at a time. */
export function LongList<T>({ rows, sought, children, ...rest }: Props<T>): ReactNode {
  const list = useRef<VListHandle>(null);
  const found = useMemo(() => (sought ? rows.findIndex(sought) : -1), [rows, sought]);
  const [chosen, choose] = useState<{ part: number; found: number }>();
  const [parts, foundPart] = [Math.ceil(rows.length / ROWS_IN_A_PART), Math.floor(found / ROWS_IN_A_PART)];
  const part = Math.max(0, Math.min(chosen?.found === found ? chosen.part : foundPart, parts - 1));
  const shown = useMemo(() => rows.slice(part * ROWS_IN_A_PART, (part + 1) * ROWS_IN_A_PART), [rows, part]);
  useEffect(() => {
    if (part === foundPart) list.current?.scrollToIndex(found % ROWS_IN_A_PART, { align: 'center' });
  }, [found, foundPart, part]);
  return (
    <>
      {parts > 1 && (
        <div className="pager">
          <Button look="quiet" disabled={part === 0} onClick={() => choose({ part: part - 1, found })}>
            Previous part
          </Button>
          Part {part + 1} of {parts}
          <Button look="quiet" disabled={part === parts - 1} onClick={() => choose({ part: part + 1, found })}>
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
