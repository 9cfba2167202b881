import { type ReactNode, useMemo } from 'react';
import type { FileChange } from '../../shared/action.ts';
import { useFindMatcher } from '../search/find.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { fromFolder } from '../ui/format.ts';
import { Highlighted } from '../ui/Highlighted.tsx';
import { Rows } from '../ui/Rows.tsx';
import type { DiffRow } from './diff-rows.ts';
import { useDiffRows } from './useDiffRows.ts';

const SIGNS = { added: '+', removed: '−', context: '', hunk: '' };
const CHANGES = { create: 'New file', modify: '', delete: 'Deleted' };

interface Props {
  file: FileChange;
  folder: string;
  limit?: number;
  /** Leave out the heading, where the file is named already. */
  hideHeading?: boolean;
}

export function Diff({ file, folder, limit, hideHeading }: Props): ReactNode {
  const rows = useDiffRows(file.diff);
  const isMatch = useFindMatcher();
  const isMatchingRow = useMemo(() => isMatch && ((row: DiffRow) => isMatch(row.text)), [isMatch]);
  const counts = useMemo(() => {
    const lines = { added: 0, removed: 0, context: 0, hunk: 0 };
    for (const { kind, number } of rows ?? []) if (number !== undefined) lines[kind]++;
    return lines;
  }, [rows]);
  const language = file.path.split('.').at(-1)?.toLowerCase();
  return (
    <div className="panel">
      {!hideHeading && (
        <div className="panel-heading">
          <code className="grow">
            <EscapedText text={fromFolder(file.path, folder)} />
          </code>
          <span>{CHANGES[file.change]}</span>
          <span className="count-added">+{counts.added}</span>
          <span className="count-removed">−{counts.removed}</span>
        </div>
      )}
      <div className="diff">
        {!rows?.length && <div className="diff-row hunk">{rows ? 'No lines change.' : 'Reading a large diff…'}</div>}
        <Rows rows={rows ?? []} label="Diff" limit={limit} isMatch={isMatchingRow}>
          {({ kind, text, number }) => (
            <div className={`diff-row ${kind}`}>
              <span className="diff-number">{number}</span>
              <span className="diff-sign">{SIGNS[kind]}</span>
              <span className="diff-text">
                <Highlighted code={text} language={kind === 'hunk' ? undefined : language} exact />
              </span>
            </div>
          )}
        </Rows>
      </div>
    </div>
  );
}
