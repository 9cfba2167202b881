import { type ReactNode, useMemo } from 'react';
import { useDiffRows } from '../../action/useDiffRows.ts';
import { LongList } from '../../ui/LongList.tsx';
import { DiffLine } from './DiffLine.tsx';
import { pairsOf } from './pairs.ts';

interface Props {
  sessionId: string;
  path: string;
  hunks: string;
  split: boolean;
}

/** A diff that scrolls by itself. */
export function LongDiff({ hunks, split, ...where }: Props): ReactNode {
  const rows = useDiffRows(hunks);
  const pairs = useMemo(() => pairsOf(rows ?? [], split), [rows, split]);
  return (
    <LongList
      rows={pairs}
      bufferSize={100}
      style={{ height: '55vh' }}
      tabIndex={0}
      aria-label={`Diff of ${where.path}`}
    >
      {(pair) => <DiffLine {...where} pair={pair} split={split} />}
    </LongList>
  );
}
