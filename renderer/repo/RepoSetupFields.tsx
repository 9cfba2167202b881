import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import type { RepoSetup } from '../../shared/task.ts';
import { invoke } from '../state/api.ts';
import { LabelledField } from '../ui/FormDialog.tsx';

/** Only what the person has changed. The rest stays a proposal, which follows the repository's files. */
export type SetupEdits = Partial<Record<'setup' | 'run' | 'copied', string>>;

export async function saveSetup(
  repoPath: string,
  subfolder: string | undefined,
  { copied: list, ...commands }: SetupEdits = {},
): Promise<Problem | undefined> {
  const copied = list?.split(',').flatMap((name) => name.trim() || []);
  if (!copied && Object.keys(commands).length === 0) return undefined;
  const result = await invoke('changeRepoSetup', { repoPath, subfolder, commands, copied });
  return result.ok ? undefined : result.problem;
}

interface Props {
  setup: RepoSetup | undefined;
  edits: SetupEdits | undefined;
  onChange: (edits: SetupEdits) => void;
}

export function RepoSetupFields({ setup, edits = {}, onChange }: Props): ReactNode {
  const stored = { setup: '', run: '', ...setup?.commands, copied: setup?.copied.join(', ') ?? '' };
  function field(key: keyof SetupEdits, label: string, help: string): ReactNode {
    function edit(value: string): void {
      const changed = { ...edits, [key]: value };
      if (value === stored[key]) delete changed[key];
      onChange(changed);
    }
    return (
      <LabelledField label={label} help={help}>
        <input
          className="field code"
          spellCheck={false}
          placeholder="None"
          readOnly={!setup}
          value={edits[key] ?? stored[key]}
          onChange={({ target }) => edit(target.value)}
        />
      </LabelledField>
    );
  }
  return (
    <>
      {field('setup', 'Set-up command', 'Runs in each new worktree, before the first turn.')}
      {field('run', 'Run command', 'Starts the project. In a worktree, $PORT is a port of its own.')}
      {field(
        'copied',
        'Ignored files to copy',
        'Into each new worktree. Names or patterns, such as .env, with commas between.',
      )}
    </>
  );
}
