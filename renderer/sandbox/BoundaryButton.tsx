import './sandbox.css';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { openDialog } from '../state/dialogs.ts';
import { containmentOf } from './containment.ts';
import { CONTAINMENTS } from './labels.ts';

/** Names the boundary in force, and opens its listing. */
export function BoundaryButton({ session }: { session: Session }): ReactNode {
  const containment = containmentOf(session);
  const { label, icon: Icon, tone, meaning } = CONTAINMENTS[containment];
  return (
    <button
      type="button"
      className={`badge boundary-button ${tone}`}
      aria-label={`Boundary: ${label}`}
      aria-haspopup="dialog"
      title={meaning}
      onClick={() => openDialog({ kind: 'boundary', sessionId: session.id })}
    >
      <Icon aria-hidden className={containment === 'preparing' ? 'spin' : undefined} />
      <span>{label}</span>
    </button>
  );
}
