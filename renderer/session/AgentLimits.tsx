import type { ReactNode } from 'react';
import type { AgentStatus } from '../../shared/agent.ts';

/** Lists what the gate cannot check or control with this agent. */
export function AgentLimits({ agent: { name, capabilities } }: { agent: AgentStatus }): ReactNode {
  if (capabilities.limits.length === 0) return null;
  return (
    <details className="limits">
      <summary>Limits of {name}</summary>
      <ul>
        {capabilities.limits.map((limit) => (
          <li key={limit}>{limit}</li>
        ))}
      </ul>
    </details>
  );
}
