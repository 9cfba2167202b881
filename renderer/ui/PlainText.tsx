import { type ReactNode, useMemo } from 'react';
import { useFindMatcher } from '../search/find.ts';
import { EscapedText } from './EscapedText.tsx';
import { rowsOf } from './lines.ts';
import { Rows } from './Rows.tsx';

// eslint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[0-9;?]*[A-Za-z]/g;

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
      {(row) => <div className="text-row">{exact ? <EscapedText text={row} /> : row.replace(TERMINAL_CODES, '')}</div>}
    </Rows>
  );
}
