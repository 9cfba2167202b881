import './sandbox.css';
import { X } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import type { Session } from '../../shared/session.ts';
import { invoke } from '../state/api.ts';
import { navigate, useAgent, useApp } from '../state/app.ts';
import { closeDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note } from '../ui/Note.tsx';
import { BoundaryList } from './BoundaryList.tsx';
import { CheckAgain } from './CheckAgain.tsx';
import { containmentOf, isContained, obstacleToSandbox, wantsSandbox } from './containment.ts';
import { CONTAINMENTS } from './labels.ts';
import { toggleSandbox } from './switching.ts';

function Boundary({ session }: { session: Session }): ReactNode {
  const [listing, , problem] = useLoaded(useCallback(() => invoke('sandboxBoundary', session.id), [session.id]));
  if (problem) return <Note level="error" problem={problem} />;
  if (!listing) return <p className="muted">Looking at the folders…</p>;
  return (
    <>
      {!isContained(session) && <h3>With the sandbox on, this would be the boundary</h3>}
      <BoundaryList listing={listing} folder={session.folder} />
    </>
  );
}

export function BoundaryDialog({ session }: { session: Session }): ReactNode {
  const status = useApp((app) => app.sandbox);
  const obstacle = obstacleToSandbox(status, useAgent(session.agentId), session.mode);
  const { label, meaning } = CONTAINMENTS[containmentOf(session)];
  const wanted = wantsSandbox(session);
  function showSettings(): void {
    closeDialog();
    navigate({ kind: 'settings' });
  }
  return (
    <Dialog label="Sandbox boundary" className="boundary-dialog" onDismiss={closeDialog}>
      <header>
        <div className="grow">
          <h2>{label}</h2>
          <p className="muted">{meaning}</p>
        </div>
        <Button variant="quiet" icon={X} aria-label="Close" onClick={closeDialog} />
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The boundary">
        {obstacle ? (
          <Note level="warning" problem={obstacle}>
            {status.state === 'unavailable' && obstacle === status.problem && <CheckAgain />}
          </Note>
        ) : (
          <Boundary session={session} />
        )}
      </div>
      <footer>
        <Button onClick={showSettings}>Change in Settings</Button>
        <span className="grow" />
        <Button
          variant={wanted ? 'plain' : 'primary'}
          disabled={!wanted && obstacle !== undefined}
          onClick={() => toggleSandbox(session)}
        >
          Switch the sandbox {wanted ? 'off' : 'on'}
        </Button>
      </footer>
    </Dialog>
  );
}
