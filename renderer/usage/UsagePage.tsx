import './usage.css';
import { type ReactNode, useCallback, useState } from 'react';
import { addUsage, NO_USAGE, type UsageRow } from '../../shared/session.ts';
import { invokeWithToast } from '../state/api.ts';
import { repoName, useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { formatCost, formatCount, formatUsage } from '../ui/format.ts';
import { Select } from '../ui/Select.tsx';

const DAY_MS = 86_400_000;
const PERIODS = [1, 7, 30, 365].map((days) => [String(days), days === 1 ? 'Today' : `Last ${days} days`] as const);

interface Props {
  title: string;
  rows: UsageRow[];
  by: 'day' | 'repoPath' | 'agentId';
  nameOf: (key: string) => string;
}

function Totals({ title, rows, by, nameOf }: Props): ReactNode {
  const totals = [...Map.groupBy(rows, (row) => row[by])].map(([key, own]) => {
    const usage = own.reduce(addUsage, NO_USAGE);
    return { key, ...usage, tokens: usage.inputTokens + usage.outputTokens };
  });
  if (by !== 'day') totals.sort((a, b) => b.tokens - a.tokens);
  const most = Math.max(1, ...totals.map(({ tokens }) => tokens));
  return (
    <div className="card">
      <table className="usage" aria-label={`By ${title.toLowerCase()}`}>
        <thead>
          <tr>
            <th colSpan={2}>{title}</th>
            <th>Tokens in</th>
            <th>Out</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {totals.map(({ key, tokens, inputTokens, outputTokens, costUsd }) => (
            <tr key={key}>
              <td className="truncate" title={key}>
                {nameOf(key)}
              </td>
              <td>
                <div className="bar" style={{ width: `${(100 * tokens) / most}%` }} />
              </td>
              <td>{formatCount(inputTokens)}</td>
              <td>{formatCount(outputTokens)}</td>
              <td>{costUsd > 0 ? formatCost(costUsd) : '–'}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function UsagePage(): ReactNode {
  const [days, setDays] = useState('30');
  const agents = useApp((app) => app.agents);
  const [rows] = useLoaded(
    useCallback(() => invokeWithToast('usageSince', Date.now() - (Number(days) - 1) * DAY_MS), [days]),
  );
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Usage</h1>
          <p className="meta">{formatUsage(rows?.reduce(addUsage, NO_USAGE) ?? NO_USAGE)}</p>
        </div>
        <Select label="Period" value={days} options={PERIODS} onChange={setDays} />
      </header>
      <div className="page" tabIndex={0} role="group" aria-label="Totals">
        {rows?.length === 0 && (
          <p className="page-empty">Nothing was used in this period. Choose a longer one, or launch an agent.</p>
        )}
        {!!rows?.length && (
          <div className="page-column">
            <Totals
              title="Agent"
              rows={rows}
              by="agentId"
              nameOf={(id) => agents.find((agent) => agent.id === id)?.name ?? id}
            />
            <Totals title="Repository" rows={rows} by="repoPath" nameOf={repoName} />
            <Totals
              title="Day"
              rows={rows}
              by="day"
              nameOf={(day) => new Date(`${day}T12:00`).toLocaleDateString(undefined, { dateStyle: 'medium' })}
            />
            <small>
              As the agents report it. Some report no cost, and with a subscription it is what the API would have
              charged.
            </small>
          </div>
        )}
      </div>
    </>
  );
}
