import type { ReactNode } from 'react';
import { type AuditFilter, DECIDERS, OUTCOMES } from '../../shared/audit.ts';
import { useRepoOptions } from '../rules/scope.ts';
import { PLACE_NAMES } from '../sandbox/labels.ts';
import { useApp } from '../state/app.ts';
import { DECIDER_NAMES } from '../transcript/decision-labels.ts';
import { capitalised } from '../ui/format.ts';
import { Select } from '../ui/Select.tsx';

export type FilterChoices = Omit<AuditFilter, 'since'> & { days?: string };

const DAY_MS = 86_400_000;

export const toFilter = ({ days, ...rest }: FilterChoices): AuditFilter => ({
  ...rest,
  since: days ? Date.now() - Number(days) * DAY_MS : undefined,
});

export function AuditFilters({
  choices,
  onChange,
}: {
  choices: FilterChoices;
  onChange: (choices: FilterChoices) => void;
}): ReactNode {
  const repos = useRepoOptions();
  const agents = useApp((app) => app.agents);
  const select = (key: keyof FilterChoices, label: string, any: string, options: [string, string][]): ReactNode => (
    <Select
      label={label}
      value={choices[key] ?? ''}
      options={[['', any], ...options]}
      onChange={(value) => onChange({ ...choices, [key]: value || undefined })}
    />
  );
  return (
    <div className="audit-filters" role="search">
      <input
        className="field grow"
        type="search"
        aria-label="Filter the log"
        placeholder="Filter"
        maxLength={1000}
        value={choices.text ?? ''}
        onChange={({ target }) => onChange({ ...choices, text: target.value || undefined })}
      />
      {select('repoPath', 'Repository', 'Repository', repos)}
      {select(
        'agentId',
        'Agent',
        'Agent',
        agents.map(({ id, name }) => [id, name]),
      )}
      {select('kind', 'Kind', 'Kind', [
        ['call', 'Tool calls'],
        ['question', 'Questions'],
        ['launch', 'Launches'],
      ])}
      {select(
        'outcome',
        'Outcome',
        'Outcome',
        OUTCOMES.map((outcome) => [outcome, capitalised(outcome)]),
      )}
      {select(
        'by',
        'Decided by',
        'Decided by',
        DECIDERS.map((by) => [by, capitalised(DECIDER_NAMES[by])]),
      )}
      {select('sandbox', 'Sandbox', 'Sandbox', [...Object.entries(PLACE_NAMES), ['network', 'Connections']])}
      {select('days', 'Period', 'Any time', [
        ['1', 'Last day'],
        ['7', 'Last week'],
        ['30', 'Last 30 days'],
      ])}
    </div>
  );
}
