import { CircleAlert, CircleCheck, CircleDashed, LoaderCircle, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentStatus } from '../../shared/agent.ts';
import { Evidence } from '../settings/Evidence.tsx';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { fromHome } from '../ui/format.ts';
import { Hint } from '../ui/Note.tsx';

const STATES = {
  checking: { tone: 'neutral', icon: LoaderCircle, children: 'Checking' },
  ready: { tone: 'good', icon: CircleCheck, children: 'Ready' },
  'signed-out': { tone: 'warning', icon: CircleAlert, children: 'Not signed in' },
  unusable: { tone: 'danger', icon: CircleAlert, children: 'Cannot run' },
  missing: { tone: 'neutral', icon: CircleDashed, children: 'Not found' },
} as const;

function AgentRow({ agent: { id, name, version, state, billing, path, problem } }: { agent: AgentStatus }): ReactNode {
  const home = useApp((app) => app.home);
  const configured = useApp((app) => app.settings.values.agents[id]?.path);
  return (
    <div className="card-row agent">
      <div className="grow">
        <strong>{name}</strong> <span className="muted">{version}</span>
        <small>
          {problem ? (
            <>
              {(state === 'unusable' || (state === 'missing' && configured)) && `${problem.message} `}
              <Hint text={problem.hint ?? ''} />
            </>
          ) : (
            [billing?.label, path && fromHome(path, home)].filter(Boolean).join(' · ') ||
            'Looking for it as your terminal would…'
          )}
        </small>
        {problem?.detail && (
          <Evidence label={state === 'missing' ? 'Where we looked' : 'Details'} text={problem.detail} />
        )}
      </div>
      {(state === 'missing' || state === 'unusable') && (
        <Button
          variant="quiet"
          aria-label={`Choose the file of ${name}`}
          onClick={() => fireAndForget('chooseProgram', id)}
        >
          Choose the file…
        </Button>
      )}
      <Badge {...STATES[state]} />
    </div>
  );
}

/** Which CLIs were found, and what to do about the others. `children` adds rows under an agent. */
export function AgentList({ children }: { children?: (agent: AgentStatus) => ReactNode }): ReactNode {
  const agents = useApp((app) => app.agents).filter((agent) => !agent.capabilities.scripted);
  return (
    <section aria-label="Agents">
      <div className="section-heading">
        <h2 className="grow">Agents</h2>
        <Button variant="quiet" icon={RefreshCw} onClick={() => fireAndForget('detectAgents')}>
          Check again
        </Button>
      </div>
      <div className="card">
        {agents.map((agent) => (
          <div key={agent.id} role="group" aria-label={agent.name}>
            <AgentRow agent={agent} />
            {children?.(agent)}
          </div>
        ))}
      </div>
    </section>
  );
}
