import { type ReactNode, useState } from 'react';
import { plural } from '../shared/text.ts';
import { fireAndForget } from './state/api.ts';
import { useApp } from './state/app.ts';
import { Button } from './ui/Button.tsx';
import { Note } from './ui/Note.tsx';

function UnknownSettings(): ReactNode {
  const sentences = useApp((app) => app.settings.unknownKeys?.join(' '));
  const [dismissed, setDismissed] = useState<string>();
  if (!sentences || sentences === dismissed) return null;
  return (
    <Note
      level="warning"
      problem={{ message: 'settings.json has keys that are not settings.', hint: sentences }}
      banner
    >
      <Button variant="quiet" onClick={() => setDismissed(sentences)}>
        Dismiss
      </Button>
      <Button onClick={() => fireAndForget('openSettingsFile')}>Open the file</Button>
    </Note>
  );
}

/** Notices that concern the whole app, shown above every page. */
export function Banners(): ReactNode {
  const settings = useApp((app) => app.settings.problem);
  const storage = useApp((app) => app.storage);
  const cutOff = useApp((app) => [...app.sessions.values()].filter((session) => session.cutOff).length);
  return (
    <>
      {storage && <Note level="error" problem={storage} banner />}
      {settings && (
        <Note level="error" problem={settings} banner>
          <Button onClick={() => fireAndForget('openSettingsFile')}>Open the file</Button>
        </Note>
      )}
      <UnknownSettings />
      {cutOff > 0 && (
        <Note
          level="info"
          problem={{ message: `${plural(cutOff, 'session was', 'sessions were')} running when Gatehouse last ended.` }}
          banner
        >
          <Button variant="quiet" onClick={() => fireAndForget('leaveStopped')}>
            Leave stopped
          </Button>
          <Button variant="primary" onClick={() => fireAndForget('resumeAll')}>
            Resume all
          </Button>
        </Note>
      )}
    </>
  );
}
