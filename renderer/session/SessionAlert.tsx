import type { ReactNode } from 'react';
import { isLive, type Session } from '../../shared/session.ts';
import { resume } from '../launch/launch.ts';
import { fireAndForget } from '../state/api.ts';
import { openDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { formatDuration, formatWhen } from '../ui/format.ts';
import { Note } from '../ui/Note.tsx';
import { useNow } from '../ui/useNow.ts';

function RestartCountdown({ id, restartAt = 0 }: Session): ReactNode {
  const seconds = Math.max(0, Math.ceil((restartAt - useNow(250)) / 1000));
  return (
    <Note level="warning" problem={{ message: `Restarting in ${seconds} s` }}>
      <Button onClick={() => fireAndForget('restartNow', id)}>Restart now</Button>
    </Note>
  );
}

function SilenceWarning({ state, quiet }: Session): ReactNode {
  const silence = formatDuration(useNow(1000) - (quiet?.since ?? 0));
  const problem =
    state === 'stalled'
      ? { message: `Stalled: nothing heard for ${silence}`, hint: `Last activity: ${quiet?.activity}` }
      : {
          message: `A tool has been silent for ${silence}`,
          hint: `It may still be at work, so it has been left alone. Last activity: ${quiet?.activity}`,
        };
  return <Note level="warning" problem={problem} />;
}

function UsageLimitWarning({ id, state, limit }: Session): ReactNode {
  const problem = limit?.resetsAt
    ? { message: `The usage limit resets at ${formatWhen(limit.resetsAt)}` }
    : { message: 'A usage limit was reached', hint: 'The agent did not say when it resets.' };
  return (
    <Note level="warning" problem={problem}>
      {!!limit?.resetsAt && (
        <label className="inline-choice">
          <input
            type="checkbox"
            disabled={!isLive(state)}
            checked={limit.continues ?? false}
            onChange={({ target }) => fireAndForget('continueAfterLimit', { sessionId: id, on: target.checked })}
          />
          Continue then
        </label>
      )}
      <Button onClick={() => openDialog({ kind: 'continueWith', sessionId: id })}>Use another agent…</Button>
    </Note>
  );
}

function alertFor(session: Session): ReactNode {
  if (session.state === 'restarting') return <RestartCountdown {...session} />;
  if (session.state === 'failed') {
    return (
      <Note level="error" problem={{ message: session.problem?.message ?? 'The session failed.' }}>
        {session.title !== undefined && (
          <Button onClick={() => openDialog({ kind: 'continueWith', sessionId: session.id })}>Continue with…</Button>
        )}
        <Button onClick={() => void resume(session.id)}>Try again</Button>
      </Note>
    );
  }
  return session.quiet ? <SilenceWarning {...session} /> : session.limit && <UsageLimitWarning {...session} />;
}

/** Says that the session has failed, stalled, is restarting or has reached a usage limit, and what can be done. */
export function SessionAlert({ session }: { session: Session }): ReactNode {
  const shown = alertFor(session);
  return (
    shown && (
      <section className="session-alert" aria-label="Trouble">
        {shown}
      </section>
    )
  );
}
