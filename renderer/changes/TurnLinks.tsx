import './changes.css';
import type { ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import { showChanges, useChanges } from './changes.ts';

/** A link at the end of a turn, which opens the changes that the turn made. */
export function TurnLinks({ seq }: { seq: number }): ReactNode {
  const checkpoint = useChanges(({ checkpoints }) => checkpoints.find(({ endItem }) => endItem === seq));
  if (!checkpoint?.files) return null;
  return (
    <button type="button" className="turn-link" onClick={() => showChanges(checkpoint.id)}>
      {plural(checkpoint.files, 'file')} changed
    </button>
  );
}
