import { LoaderCircle, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { OutsideSummary } from '../../shared/calls/outside-sessions.ts';
import type { Result } from '../../shared/problem.ts';
import { resume } from '../launch/launch.ts';
import { invoke, invokeWithToast } from '../state/api.ts';
import { navigate, useAgentName, useApp } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatWhen } from '../ui/format.ts';
import { Note } from '../ui/Note.tsx';
import { Rows } from '../ui/Rows.tsx';

const FIRST_SHOWN = 6;

/** Each agent's list as it arrives, since one of them can take seconds. */
function useLists(repoPath: string): Result<OutsideSummary[]>[] {
  const agentIds = useApp(
    useShallow((app) =>
      app.agents.flatMap(({ id, state, capabilities }) =>
        capabilities.canImport && (state === 'ready' || state === 'signed-out') ? id : [],
      ),
    ),
  );
  const [lists, setLists] = useState<Record<string, Result<OutsideSummary[]>>>({});
  const [asked] = useState(() => new Set<string>());
  useEffect(() => {
    for (const agentId of agentIds.filter((id) => !asked.has(id))) {
      asked.add(agentId);
      void invoke('outsideSessions', { repoPath, agentId }).then((list) =>
        setLists((all) => ({ ...all, [agentId]: list })),
      );
    }
  }, [agentIds, asked, repoPath]);
  return Object.values(lists);
}

function Row({ repoPath, summary }: { repoPath: string; summary: OutsideSummary }): ReactNode {
  const { agentId, id, title, branch, running, updatedAt } = summary;
  const [busy, setBusy] = useState(false);
  async function takeUp(): Promise<void> {
    setBusy(true);
    const result = await invokeWithToast('importSession', { repoPath, agentId, id });
    setBusy(false);
    const { view } = useApp.getState();
    // A long import must not pull the person away from where they have gone since.
    if (!result.ok || view.kind !== 'repo' || view.path !== repoPath) return;
    navigate({ kind: 'session', id: result.value });
    await resume(result.value);
  }
  const Icon = busy ? LoaderCircle : SquareTerminal;
  return (
    <button type="button" className="card-row" aria-busy={busy} onClick={() => busy || void takeUp()}>
      <Icon aria-hidden className={busy ? 'spin' : 'muted'} />
      <span className="grow truncate">
        <EscapedText text={title} />{' '}
        {branch && (
          <small>
            <EscapedText text={branch} />
          </small>
        )}
      </span>
      {running && <Badge title="It goes on here as a copy">Open elsewhere</Badge>}
      <small>{useAgentName(agentId)}</small>
      <small>{formatWhen(updatedAt)}</small>
    </button>
  );
}

/** The sessions that the agents' own CLIs have saved for this folder. Without any, it takes no room. */
export function OutsideSessions({ repoPath }: { repoPath: string }): ReactNode {
  const lists = useLists(repoPath);
  const [all, setAll] = useState(false);
  const sessions = lists.flatMap((list) => (list.ok ? list.value : [])).sort((a, b) => b.updatedAt - a.updatedAt);
  const problems = lists.flatMap((list) => (list.ok ? [] : list.problem));
  if (sessions.length + problems.length === 0) return null;
  return (
    <section aria-label="Begun in a terminal">
      <h2>Begun in a terminal</h2>
      {problems.map((problem, index) => (
        <Note
          key={index}
          level="warning"
          problem={{ ...problem, message: `Some sessions cannot be listed. ${problem.message}` }}
        />
      ))}
      {sessions.length > 0 && (
        <div className="card">
          <Rows rows={sessions} label="Sessions begun in a terminal" limit={all ? undefined : FIRST_SHOWN}>
            {(summary) => <Row key={summary.id} repoPath={repoPath} summary={summary} />}
          </Rows>
          {!all && sessions.length > FIRST_SHOWN && (
            <button type="button" className="card-row muted" onClick={() => setAll(true)}>
              Show all {sessions.length.toLocaleString('en-US')}
            </button>
          )}
        </div>
      )}
    </section>
  );
}
