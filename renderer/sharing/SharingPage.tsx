import './sharing.css';
import { type ReactNode, useState } from 'react';
import { SwitchSetting } from '../settings/controls.tsx';
import { invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { DestinationCard } from './DestinationCard.tsx';
import { RefusedRecords } from './RefusedRecords.tsx';

const RELAY_SENDS =
  "Once it has an address, it gets your messages and the agents' replies; every decision, with its command or file names; MCP calls with their arguments; a summary of each session; and archives of whole transcripts, with diffs and command output. Secrets in any of these go too.";
const HUB_SENDS =
  "A remo-code hub is sent this computer's name, your repositories' paths, and the replies, tool calls and requests of running sessions. Whoever can use it can launch and stop sessions, send messages and approve calls. It cannot change your folders, rules or settings.";

export function SharingPage(): ReactNode {
  const { values } = useApp((app) => app.settings);
  const refused = useApp(({ sharing }) => sharing.relay.poisoned + sharing.hub.poisoned);
  const [testResult, setTestResult] = useState('');
  async function test(): Promise<void> {
    setTestResult('Testing…');
    setTestResult(
      (await invokeWithToast('testRelay')).ok ? 'The relay answered, and took the token.' : 'The test failed.',
    );
  }
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Sharing</h1>
          <p className="meta">Nothing leaves this computer until you set one of these up.</p>
        </div>
      </header>
      <div className="page">
        <div className="page-column sharing">
          <DestinationCard
            name="relay"
            title="Team relay"
            sends={RELAY_SENDS}
            example="https://relay.example.com"
            secretLabel="Token"
          >
            <div className="card-row">
              <small className="grow" aria-live="polite">
                {testResult}
              </small>
              <Button onClick={() => void test()}>Test connection</Button>
            </div>
          </DestinationCard>
          <RefusedRecords count={refused} />
          <DestinationCard
            name="hub"
            title="Hub"
            sends={HUB_SENDS}
            example="wss://hub.example.com"
            secretLabel="API key"
          >
            <SwitchSetting
              label="Allow Unattended mode from the hub"
              help="The hub asks for it by default. It also needs Unattended to be allowed in Settings."
              setting={['hub', 'allowUnattended']}
              value={values.hub.allowUnattended}
            />
          </DestinationCard>
        </div>
      </div>
    </>
  );
}
