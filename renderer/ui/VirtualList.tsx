import { type ReactNode, type RefObject, useRef } from 'react';
import { VList, type VListHandle, type VListProps } from 'virtua';
import { jumpToEdge } from './edge-keys.ts';

interface Props<T> extends VListProps<T> {
  data: T[];
  ref?: RefObject<VListHandle | null>;
}

/** Draws only the rows in view. */
export function VirtualList<T>({ ref, className = '', ...rest }: Props<T>): ReactNode {
  const own = useRef<VListHandle>(null);
  const list = ref ?? own;
  const toStart = (): void => list.current?.scrollTo(0);
  const toEnd = (): void => list.current?.scrollToIndex(rest.data.length - 1, { align: 'end' });
  return (
    <VList
      ref={list}
      className={`virtual ${className}`}
      onKeyDown={(event) => jumpToEdge(event, toStart, toEnd)}
      {...rest}
    />
  );
}
