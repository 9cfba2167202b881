// The ways back into the conversation that the transcript offers.
import './conversation.css';
import { GitFork, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { isBusy } from '../../shared/session.ts';
import type { PromptItem } from '../../shared/transcript.ts';
import { useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { useIsRewound, useShownSessionId } from './Rewound.tsx';

/** It goes inside the message's bubble, and stands beside that. */
export function EditMessageButton({ item: { seq, automatic, delivery } }: { item: PromptItem }): ReactNode {
  const sessionId = useShownSessionId();
  const busy = useApp((app) => isBusy(app.sessions.get(sessionId)?.state ?? 'stopped'));
  if (useIsRewound(sessionId, seq) || busy || automatic || delivery === 'queued' || delivery === 'unsent') return null;
  return (
    <Button
      variant="quiet"
      className="edit-message"
      icon={Pencil}
      aria-label="Edit and rewind"
      onClick={() => openDialog({ kind: 'editMessage', sessionId, seq })}
    />
  );
}

export function ForkButton({ seq }: { seq: number }): ReactNode {
  const sessionId = useShownSessionId();
  return (
    <Button
      variant="quiet"
      className="fork-turn"
      icon={GitFork}
      aria-label="Fork from here"
      onClick={() => openDialog({ kind: 'fork', sessionId, seq })}
    />
  );
}
