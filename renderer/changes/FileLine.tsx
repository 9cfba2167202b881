import type { ReactNode } from 'react';
import type { ChangedFile } from '../../shared/changes.ts';
import { EscapedText } from '../ui/EscapedText.tsx';

export function ChangeLetter({ change }: { change: ChangedFile['change'] }): ReactNode {
  return (
    <span className={`change-letter ${change}`} role="img" aria-label={change} title={change}>
      {change.charAt(0).toUpperCase()}
    </span>
  );
}

export function FileLine({ file: { path, oldPath, change, lines } }: { file: ChangedFile }): ReactNode {
  const name = oldPath ? `${oldPath} → ${path}` : path;
  return (
    <>
      <ChangeLetter change={change} />
      <span className="grow truncate" title={name}>
        <EscapedText text={name} />
      </span>
      {!lines && <small>binary or huge</small>}
      {!!lines?.added && <small className="count-added">+{lines.added.toLocaleString('en-US')}</small>}
      {!!lines?.removed && <small className="count-removed">−{lines.removed.toLocaleString('en-US')}</small>}
    </>
  );
}
