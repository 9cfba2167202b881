import './audit.css';
import { RefreshCw, Upload } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { AUDIT_PAGE, type AuditRow } from '../../shared/audit.ts';
import { firstLine, plural } from '../../shared/text.ts';
import { commandInShort } from '../action/describe.ts';
import { PLACE_NAMES } from '../sandbox/labels.ts';
import { invokeWithToast } from '../state/api.ts';
import { navigate, repoName, useAgentName } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { deciderOf } from '../transcript/decision-labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { capitalised, formatDuration, formatWhen } from '../ui/format.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { AuditDetails } from './AuditDetails.tsx';
import { AuditFilters, type FilterChoices, toFilter } from './AuditFilters.tsx';
import { type AuditLine, foldPassedChecks } from './fold-checks.ts';

const TONES = {
  allowed: 'good',
  denied: 'danger',
  unreviewed: 'warning',
  withdrawn: 'neutral',
  expired: 'neutral',
  waiting: 'accent',
} as const;

function lineInWords({ kind, summary, decision, repoPath, checks }: AuditLine): string {
  if (checks) return `Launch: ${checks.length} checks passed`;
  if (kind === 'launch') return firstLine(`${summary}. ${decision?.reason}`, 200);
  return commandInShort(summary.replaceAll(`${repoPath}/`, ''));
}

function EntryRow({ row, open }: { row: AuditLine; open: () => void }): ReactNode {
  const { decision, repoPath } = row;
  const outcome = decision?.outcome ?? 'waiting';
  return (
    <button type="button" className="audit-row" onClick={open}>
      <small className="truncate">{formatWhen(row.at)}</small>
      <span className="side-text">
        <code className="truncate">
          <EscapedText text={lineInWords(row)} />
        </code>
        <small className="truncate">
          {repoName(repoPath)} · {useAgentName(row.agentId)}
          {decision?.place && <span className={decision.place}> · {PLACE_NAMES[decision.place]}</span>}
          {outcome === 'allowed' && row.risk === 'critical' && <span className="error-text"> · Critical risk</span>}
        </small>
      </span>
      <span>
        <Badge tone={TONES[outcome]}>{capitalised(outcome)}</Badge>
      </span>
      <small className="truncate">{decision && capitalised(deciderOf(decision))}</small>
      <small>{decision && formatDuration(decision.waitedMs)}</small>
    </button>
  );
}

export function AuditPage({ sessionId }: { sessionId?: string }): ReactNode {
  const [choices, setChoices] = useState<FilterChoices>({ sessionId });
  const [first, reload] = useLoaded(
    useCallback(() => invokeWithToast('auditRows', { filter: toFilter(choices) }), [choices]),
    80,
  );
  const [older, setOlder] = useState<{ after: AuditRow[]; rows: AuditRow[]; ended: boolean }>();
  const [opened, setOpened] = useState<AuditLine>();
  const [exported, setExported] = useState<string>();
  const more = older?.after === first ? older : undefined;
  const rows = [...(first ?? []), ...(more?.rows ?? [])];

  async function loadOlder(): Promise<void> {
    const result = await invokeWithToast('auditRows', { filter: toFilter(choices), before: rows.at(-1)?.position });
    if (first && result.ok)
      setOlder({
        after: first,
        rows: [...(more?.rows ?? []), ...result.value],
        ended: result.value.length < AUDIT_PAGE,
      });
  }

  async function save(format: 'csv' | 'jsonl'): Promise<void> {
    const result = await invokeWithToast('exportAudit', { filter: toFilter(choices), format });
    if (result.ok && result.value)
      setExported(`Saved ${plural(result.value.count, 'entry', 'entries')} to ${result.value.file}`);
  }

  const lines = foldPassedChecks(rows);
  const hasOlder = first?.length === AUDIT_PAGE && !more?.ended;
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Audit log{sessionId && ' of one session'}</h1>
          <p className="meta" aria-live="polite">
            {exported ?? 'Every launch and tool call, and who decided.'}
          </p>
        </div>
        {sessionId && <Button onClick={() => navigate({ kind: 'audit' })}>All sessions</Button>}
        <Button variant="quiet" icon={RefreshCw} aria-label="Refresh" onClick={reload} />
        <Button icon={Upload} aria-label="Export CSV" onClick={() => void save('csv')}>
          CSV
        </Button>
        <Button icon={Upload} aria-label="Export JSONL" onClick={() => void save('jsonl')}>
          JSONL
        </Button>
      </header>
      <AuditFilters choices={choices} onChange={setChoices} />
      {first?.length === 0 && <p className="page-empty">Nothing matches. Clear the filters, or launch an agent.</p>}
      <VirtualList
        className="audit-rows"
        role="group"
        aria-label="Entries"
        style={{ height: undefined }}
        data={hasOlder ? [...lines, undefined] : lines}
      >
        {(row) =>
          row ? (
            <EntryRow key={row.id} row={row} open={() => setOpened(row)} />
          ) : (
            <Button key="older" variant="quiet" className="older" onClick={() => void loadOlder()}>
              Show older entries
            </Button>
          )
        }
      </VirtualList>
      {opened && <AuditDetails row={opened} close={() => setOpened(undefined)} />}
    </>
  );
}
