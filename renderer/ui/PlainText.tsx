import { type ReactNode, useMemo } from 'react';
import { useFindMatcher } from '../search/find.ts';
import { directionOf } from './direction.ts';
import { EscapedText } from './EscapedText.tsx';
import { rowsOf } from './lines.ts';
import { Rows } from './Rows.tsx';
import { withoutColours } from './terminal-lines.ts';

interface Props {
  text: string;
  label: string;
  limit?: number;
  /** Spell out invisible characters, and not hide terminal colours. */
  exact?: boolean;
}

/** Text of any length, line by line. */
export function PlainText({ text, label, limit, exact }: Props): ReactNode {
  const rows = useMemo(() => rowsOf(text), [text]);
  const isMatch = useFindMatcher();
  return (
    <Rows rows={rows} label={label} limit={limit} isMatch={isMatch}>
      {(row) => (
        <div className="text-row" dir={exact ? 'ltr' : directionOf(row)}>
          {exact ? <EscapedText text={row} /> : withoutColours(row)}
        </div>
      )}
    </Rows>
  );
}
