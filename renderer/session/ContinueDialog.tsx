import { type ReactNode, useState } from 'react';
import { isLive, type Session } from '../../shared/session.ts';
import { CONTINUATION_CHARS } from '../../shared/sharing.ts';
import { launch } from '../launch/launch.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Select } from '../ui/Select.tsx';
import { titleOf } from './StateMark.tsx';

export function ContinueDialog({ session, close }: { session: Session; close: () => void }): ReactNode {
  const agents = useApp((app) => app.agents).filter(
    ({ id, state, capabilities }) => id === session.agentId || (state === 'ready' && !capabilities.scripted),
  );
  const another = session.limit && agents.find(({ id }) => id !== session.agentId);
  const [agentId, setAgentId] = useState(another?.id ?? session.agentId);
  const [brief, setBrief] = useState(
    `You are taking over from another session, about: ${titleOf(session)}\n\nCheck the state of the repository, then finish what is left.`,
  );
  function start(): void {
    close();
    launch({ repoPath: session.repoPath, agentId, mode: session.mode, prompt: brief, continues: session.id });
  }
  return (
    <Dialog label="Continue with" onDismiss={close}>
      <header>
        <h2 className="grow">Continue with…</h2>
        <Select
          label="Agent"
          value={agentId}
          options={agents.map(({ id, name }) => [id, name])}
          onChange={setAgentId}
        />
      </header>
      <div className="dialog-body">
        <p className="muted">
          A new session in the same folder gets this brief and the newest {CONTINUATION_CHARS.toLocaleString('en-US')}{' '}
          characters of this one.
          {isLive(session.state) && ' This one is stopped first.'}
        </p>
        <textarea
          className="field text"
          aria-label="Brief"
          value={brief}
          onChange={({ target }) => setBrief(target.value)}
        />
      </div>
      <footer>
        <span className="grow" />
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" disabled={!brief.trim()} onClick={start}>
          Continue
        </Button>
      </footer>
    </Dialog>
  );
}
