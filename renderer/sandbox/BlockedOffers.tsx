import './sandbox.css';
import { Check, ShieldX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Blocked, hostAndPort } from '../../shared/sandbox.ts';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useTranscript } from '../transcript/items.ts';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { fromHome } from '../ui/format.ts';
import { isAllowedNow } from './blocked.ts';

const WORDS = {
  folder: { what: 'writing to', reach: 'all sessions' },
  host: { what: 'connecting to', reach: 'this repository' },
};

function Offer({ blocked, seq, index }: { blocked: Blocked; seq: number; index: number }): ReactNode {
  const sessionId = useTranscript((transcript) => transcript.sessionId) ?? '';
  const repoPath = useApp((app) => app.sessions.get(sessionId)?.repoPath) ?? '';
  const home = useApp((app) => app.home);
  const settings = useApp((app) => app.settings.values);
  const allowed = isAllowedNow(blocked, settings, repoPath, home);
  const name = blocked.kind === 'folder' ? fromHome(blocked.path, home) : hostAndPort(blocked);
  const { what, reach } = WORDS[blocked.kind];
  return (
    <div className={`blocked-offer ${allowed ? 'allowed' : ''}`} role="group" aria-label={`Blocked: ${name}`}>
      {allowed ? <Check aria-hidden /> : <ShieldX aria-hidden />}
      <div className="grow">
        The sandbox blocked {what}{' '}
        <code>
          <EscapedText text={name} />
        </code>
        <small aria-live="polite">
          {allowed
            ? 'It is allowed now. Nothing was run again, so tell the agent to retry.'
            : `Allowing it applies to ${reach}. Nothing is run again.`}
        </small>
      </div>
      {!allowed && (
        <Button onClick={() => fireAndForget('allowBlocked', { sessionId, seq, index })}>
          Allow this {blocked.kind}
        </Button>
      )}
    </div>
  );
}

/** Offers to allow, for later commands, what the sandbox kept from this one. */
export function BlockedOffers({ blocked, seq }: { blocked: Blocked[]; seq: number }): ReactNode {
  return blocked.map((each, index) => <Offer key={index} blocked={each} seq={seq} index={index} />);
}
