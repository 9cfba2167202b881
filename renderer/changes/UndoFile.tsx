import { type ReactNode, useCallback, useState } from 'react';
import type { Range, RestoredFile } from '../../shared/changes.ts';
import { Diff } from '../action/Diff.tsx';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { ChangeLetter } from './FileLine.tsx';

interface Props {
  sessionId: string;
  file: RestoredFile;
  /** What has changed since the turn. */
  later: Range;
}

function LaterChange({ sessionId, file: { path }, later: { from, to } }: Props): ReactNode {
  const [diff] = useLoaded(
    useCallback(() => invoke('fileDiff', { sessionId, from, to, path }), [sessionId, from, to, path]),
  );
  if (!diff?.hunks) return <small>{diff?.note}</small>;
  return <Diff file={{ path, change: 'modify', diff: diff.hunks }} folder="" hideHeading />;
}

export function UndoFile({ chosen, toggle, ...props }: Props & { chosen: boolean; toggle: () => void }): ReactNode {
  const { path, oldPath, change, status, note } = props.file;
  const [open, setOpen] = useState(false);
  return (
    <div className="undo-file">
      <label className="file-line">
        <input type="checkbox" checked={chosen} disabled={status === 'blocked'} onChange={toggle} />
        <ChangeLetter change={change} />
        <span className="grow truncate" title={path}>
          <EscapedText text={oldPath ? `${oldPath} → ${path}` : path} />
        </span>
        {status === 'conflict' && <Badge tone="warning">Conflict</Badge>}
      </label>
      {note && (
        <small>
          <EscapedText text={note} />{' '}
          {(status === 'conflict' || status === 'merged') && (
            <button type="button" className="text-button" aria-expanded={open} onClick={() => setOpen(!open)}>
              {open ? 'Hide' : 'Show'} what came later
            </button>
          )}
        </small>
      )}
      {open && <LaterChange {...props} />}
    </div>
  );
}
