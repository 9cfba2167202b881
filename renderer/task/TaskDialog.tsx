import './task.css';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import type { Repo } from '../../shared/repo.ts';
import type { Mode } from '../../shared/session.ts';
import type { TaskOptions } from '../../shared/task.ts';
import { sortedRepos } from '../sidebar/rows.ts';
import { invoke } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog, type SubmitResult } from '../ui/FormDialog.tsx';
import { Select } from '../ui/Select.tsx';
import { AgentFields, useAgentChoices } from './AgentFields.tsx';
import { branchNameFor } from './branch-name.ts';
import { editText, type PlaceChoices, restoreText, useTaskDraft, type Where } from './draft.ts';
import { FolderAndCommands } from './FolderAndCommands.tsx';
import { ExistingBranchField, NewBranchFields, PullField, pullNumberIn } from './PlaceFields.tsx';
import { type Source, startTask } from './start-task.ts';

const PLACES: [Where, string][] = [
  ['new', 'New worktree'],
  ['branch', 'Existing branch'],
  ['pull', 'Pull request'],
  ['here', 'In place'],
];
const NO_OPTIONS: TaskOptions = { branches: [], hasRemote: true, projects: [] };

function sourceOf(where: Where, choices: PlaceChoices, options: TaskOptions, named: string): Source | Problem {
  switch (where) {
    case 'here':
      return { kind: where };
    case 'new':
      return {
        kind: where,
        base: choices.base ?? options.base ?? '',
        branch: choices.branch?.trim().replace(/\s+/g, '-') || named,
      };
    case 'branch': {
      const typed = choices.existing?.trim();
      if (!typed) return { message: 'No branch is chosen.', hint: 'Type its name, or choose it from the list.' };
      const known = options.branches.find(({ name, remote }) => typed === name || typed === `${remote}/${name}`);
      return { kind: where, ...(known ?? { name: typed }) };
    }
    case 'pull': {
      const number = pullNumberIn(choices.pull);
      if (number) return { kind: where, number };
      return { message: 'No pull request is chosen.', hint: 'Type its number, or choose it from the list.' };
    }
  }
}

function inPlaceHelp({ status }: Repo, canBranch: boolean): string {
  if (status?.kind === 'plain') return 'A worktree needs git, so the agent works in the folder itself.';
  if (!canBranch)
    return 'A worktree starts from a commit, and this repository has none. The agent works in the folder itself.';
  return `The agent works in the repository's own folder${status?.kind === 'git' ? `, on ${status.branch}` : ''}.`;
}

function TaskForm({ repo, repos }: { repo: Repo; repos: Repo[] }): ReactNode {
  const repoPath = repo.path;
  const { text = '', where: wanted, places } = useTaskDraft();
  const choices = places[repoPath] ?? {};
  const agent = useAgentChoices();
  const plain = repo.status?.kind === 'plain';
  const [loaded, reload, problem] = useLoaded(
    useCallback(async () => {
      const result = plain ? ({ ok: true, value: NO_OPTIONS } as const) : await invoke('taskOptions', repoPath);
      return result.ok ? { ...result, value: { ...result.value, repoPath } } : result;
    }, [repoPath, plain]),
  );
  // Those of another repository stay loaded until this one's have come.
  const ready = loaded?.repoPath === repoPath;
  const options = ready ? loaded : NO_OPTIONS;
  const canBranch = !ready || options.branches.length > 0;
  const where = canBranch ? wanted : 'here';
  const named = branchNameFor(
    text,
    options.branches.map(({ name }) => name),
  );
  const source = sourceOf(where, choices, options, named);

  /** The remote branch that could not be fetched. The offer to go without lapses when another is chosen. */
  const [unfetched, setUnfetched] = useState<string>();
  const fetched = 'kind' in source && (source.kind === 'new' ? source.base : source.kind === 'branch' && source.name);
  const offersLocal = unfetched === `${repoPath} ${fetched}`;

  async function submit(fetch: boolean): Promise<SubmitResult> {
    if (!('kind' in source)) return source;
    const subfolder = choices.subfolder?.trim() || undefined;
    const outcome = await startTask({ repoPath, subfolder, ...agent, prompt: text.trim() || undefined }, source, fetch);
    setUnfetched(fetched && outcome && outcome !== 'stay' && outcome.unfetched ? `${repoPath} ${fetched}` : undefined);
    if (outcome) reload();
    return outcome;
  }

  const fields = { repoPath, options, choices };
  return (
    <FormDialog
      title="New task"
      className="task"
      submitLabel="Start"
      disabled={!ready}
      problem={problem}
      submit={() => submit(true)}
      other={offersLocal ? { label: `Start from local ${fetched}`, submit: () => submit(false) } : undefined}
    >
      <textarea
        className="field text"
        aria-label="What to do"
        data-autofocus
        placeholder="What should the agent do?"
        value={text}
        onChange={({ target }) => editText(target.value)}
      />
      <div className="task-where">
        <Select
          label="Repository"
          value={repoPath}
          options={repos.map(({ path, name }) => [path, name])}
          onChange={(path) => useTaskDraft.setState({ repoPath: path })}
        />
        <div className="segments" role="radiogroup" aria-label="Where">
          {PLACES.map(([value, label]) => (
            <label key={value}>
              <input
                type="radio"
                name="where"
                checked={value === where}
                disabled={!canBranch && value !== 'here'}
                onChange={() => useTaskDraft.setState({ where: value })}
              />
              {label}
            </label>
          ))}
        </div>
      </div>
      {where === 'new' && <NewBranchFields {...fields} named={named} />}
      {where === 'branch' && <ExistingBranchField key={repoPath} {...fields} reload={reload} />}
      {where === 'pull' && <PullField key={repoPath} {...fields} />}
      {where === 'here' && <small>{inPlaceHelp(repo, canBranch)}</small>}
      <AgentFields />
      <FolderAndCommands {...fields} projects={options.projects} inWorktree={where !== 'here'} />
    </FormDialog>
  );
}

export interface TaskRequest {
  /** Without it, the repository of the last task. */
  repoPath?: string;
  mode?: Mode;
  sandbox?: boolean;
  planning?: boolean;
}

export function TaskDialog({ repoPath, mode, sandbox, planning }: TaskRequest): ReactNode {
  useLayoutEffect(() => {
    useTaskDraft.setState((draft) => ({
      repoPath: repoPath ?? draft.repoPath,
      mode: mode ?? draft.mode,
      sandbox: sandbox ?? draft.sandbox,
      planning: planning ?? draft.planning,
    }));
  }, [repoPath, mode, sandbox, planning]);
  useEffect(() => void restoreText(), []);
  const chosen = useTaskDraft((draft) => draft.repoPath) ?? repoPath;
  const repos = sortedRepos(useApp((app) => app.repos).values()).filter(
    ({ origin, path }) => origin !== 'demo' || path === repoPath,
  );
  const repo = repos.find(({ path }) => path === chosen) ?? repos[0];
  return repo && <TaskForm repo={repo} repos={repos} />;
}
