import Anser from 'anser';
import { type CSSProperties, type ReactNode, useMemo } from 'react';
import { useFindMatcher } from '../search/find.ts';
import { Rows } from './Rows.tsx';
import { withoutColours } from './terminal-lines.ts';

function coloured(row: string): ReactNode {
  if (!row.includes('\x1b')) return row;
  return Anser.ansiToJson(row, { remove_empty: true }).map(({ content, fg, bg, decorations }, index) => (
    <span
      key={index}
      className={[fg && 'ansi-fg', bg && 'ansi-bg', ...decorations.map((each) => `ansi-${each}`)]
        .filter(Boolean)
        .join(' ')}
      style={{ '--fg': fg && `rgb(${fg})`, '--bg': bg && `rgb(${bg})` } as CSSProperties}
    >
      {content}
    </span>
  ));
}

/** Draws rows from `terminalRows`. */
export function CommandOutput({ rows, label }: { rows: string[]; label: string }): ReactNode {
  const matches = useFindMatcher();
  const isMatch = useMemo(() => matches && ((row: string) => matches(withoutColours(row))), [matches]);
  return (
    <Rows rows={rows} label={label} isMatch={isMatch}>
      {(row) => <div className="text-row">{coloured(row)}</div>}
    </Rows>
  );
}
