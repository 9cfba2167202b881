import { type ReactNode, useCallback, useState } from 'react';
import type { Mode } from '../../shared/session.ts';
import { launch, withTrustedFilters } from '../launch/launch.ts';
import { useSandboxOption } from '../launch/useSandboxOption.ts';
import { modeChoices } from '../session/labels.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { useAgent, useApp } from '../state/app.ts';
import { showWarnings } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { baseName } from '../ui/format.ts';
import { FormDialog, LabelledField, type SubmitResult } from '../ui/FormDialog.tsx';
import { Select } from '../ui/Select.tsx';

function freeName(branches: string[]): string {
  let count = 1;
  while (branches.includes(`agent-${count}`)) count++;
  return `agent-${count}`;
}

interface Props {
  repoPath: string;
  mode?: Mode;
  sandbox?: boolean;
}

export function NewWorktreeDialog({ repoPath, mode: preferred, sandbox: preferredSandbox }: Props): ReactNode {
  const { defaultAgent, defaultMode, allowUnattended } = useApp((app) => app.settings.values);
  const agents = useApp((app) => app.agents).filter(
    ({ id, state, capabilities }) => id === defaultAgent || (state !== 'missing' && !capabilities.scripted),
  );
  const [options, , problem] = useLoaded(useCallback(() => invoke('worktreeOptions', repoPath), [repoPath]));
  const [typed, setTyped] = useState<{ branch?: string; base?: string; files?: string; agentId?: string; mode?: Mode }>(
    {},
  );
  const set = (change: typeof typed): void => setTyped({ ...typed, ...change });
  const { branches = [], copied = [] } = options ?? {};
  const {
    branch = '',
    base = branches[0] ?? '',
    files = copied.join(', '),
    agentId = defaultAgent,
    mode = preferred ?? defaultMode,
  } = typed;
  const option = useSandboxOption(preferredSandbox, useAgent(agentId));
  const sandbox = option.checked;

  async function create(): Promise<SubmitResult> {
    const list = files
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean);
    const unsaved = typed.files !== undefined && (await invokeFromForm('setWorktreeFiles', { repoPath, list }));
    if (unsaved) return unsaved;
    const request = { repoPath, base, branch: branch.trim().replace(/\s+/g, '-') || freeName(branches) };
    const result = await withTrustedFilters(() => invoke('createWorktree', request));
    if (!result.ok) return result.problem;
    launch({ repoPath, worktree: result.value.worktree.path, agentId, mode, sandbox });
    showWarnings(result.value.warnings);
  }

  if (options?.branches.length === 0) {
    return (
      <FormDialog
        title={`${baseName(repoPath)} cannot have a worktree yet`}
        submitLabel="Run in place"
        submit={() => launch({ repoPath, mode, sandbox })}
      >
        <p>A worktree starts from a commit, and this repository has none. The agent can work in the folder itself.</p>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={`New worktree of ${baseName(repoPath)}`}
      submitLabel="Create and launch"
      disabled={!options}
      problem={problem}
      submit={create}
    >
      <div className="field-pair">
        <LabelledField label="New branch">
          <input
            className="field"
            data-autofocus
            spellCheck={false}
            placeholder={freeName(branches)}
            value={branch}
            onChange={({ target }) => set({ branch: target.value })}
          />
        </LabelledField>
        <LabelledField label="Base">
          <Select
            label="Base"
            value={base}
            options={branches.map((name) => [name, name])}
            onChange={(name) => set({ base: name })}
          />
        </LabelledField>
        <LabelledField label="Agent">
          <Select
            label="Agent"
            value={agentId}
            options={agents.map(({ id, name }) => [id, name])}
            onChange={(id) => set({ agentId: id })}
          />
        </LabelledField>
        <LabelledField label="Mode">
          <Select
            label="Mode"
            value={mode}
            options={modeChoices(allowUnattended)
              .filter(({ disabled }) => !disabled)
              .map(({ value, label }) => [value, label])}
            onChange={(value) => set({ mode: value })}
          />
        </LabelledField>
      </div>
      <label className="switch-row">
        <span className="grow">
          Sandbox <small>{option.detail}</small>
        </span>
        <input
          type="checkbox"
          role="switch"
          className="switch"
          checked={sandbox}
          disabled={option.disabled}
          onChange={({ target }) => option.onChange(target.checked)}
        />
      </label>
      <LabelledField
        label="Ignored files to copy"
        help="Names or patterns, with commas between. The list is kept for this repository."
      >
        <input
          className="field"
          spellCheck={false}
          placeholder=".env, config/*.local.json"
          value={files}
          onChange={({ target }) => set({ files: target.value })}
        />
      </LabelledField>
    </FormDialog>
  );
}
