import { type ReactNode, useMemo } from 'react';
import type { FileChange } from '../../shared/action.ts';
import { useSought } from '../search/find.ts';
import { fromFolder } from '../ui/format.ts';
import { Highlighted } from '../ui/Highlighted.tsx';
import { Rows } from '../ui/Rows.tsx';
import { Visible } from '../ui/Visible.tsx';
import { type DiffRow, diffRows } from './diff-rows.ts';

const SIGNS = { added: '+', removed: '−', context: '', hunk: '' };
const CHANGES = { create: 'New file', modify: '', delete: 'Deleted' };

interface Props {
  file: FileChange;
  folder: string;
  limit?: number;
  /** Leave out the heading, where the file is named already. */
  bare?: boolean;
}

export function Diff({ file, folder, limit, bare }: Props): ReactNode {
  const rows = useMemo(() => diffRows(file.diff), [file.diff]);
  const sought = useSought();
  const soughtRow = useMemo(() => sought && ((row: DiffRow) => sought(row.text)), [sought]);
  const count = (kind: DiffRow['kind']): number =>
    rows.filter((row) => row.kind === kind && row.number !== undefined).length;
  const language = file.path.split('.').at(-1)?.toLowerCase();
  return (
    <div className="panel">
      {!bare && (
        <div className="panel-heading">
          <code className="grow">
            <Visible text={fromFolder(file.path, folder)} />
          </code>
          <span>{CHANGES[file.change]}</span>
          <span className="count-added">+{count('added')}</span>
          <span className="count-removed">−{count('removed')}</span>
        </div>
      )}
      <div className="diff">
        {rows.length === 0 && <div className="diff-row hunk">No lines change.</div>}
        <Rows rows={rows} label="Diff" limit={limit} sought={soughtRow}>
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
