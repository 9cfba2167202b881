import { type ReactNode, useCallback, useEffect, useId, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import type { TaskOptions } from '../../shared/task.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { LabelledField } from '../ui/FormDialog.tsx';
import { Hint } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { choosePlace, type PlaceChoices } from './draft.ts';

interface Props {
  repoPath: string;
  options: TaskOptions;
  choices: PlaceChoices;
}

/** Takes `12`, `#12`, and what the list offers. */
export const pullNumberIn = (typed = ''): number | undefined =>
  Number(/^\s*#?(\d{1,9})(\s|$)/.exec(typed)?.[1]) || undefined;

function Help({ problem, children }: { problem?: Problem; children: ReactNode }): ReactNode {
  return (
    <small className={problem ? 'task-trouble' : undefined} role="status">
      {problem ? <Hint text={[problem.message, problem.hint].filter(Boolean).join(' ')} /> : children}
    </small>
  );
}

export function NewBranchFields({ repoPath, options, choices, named }: Props & { named: string }): ReactNode {
  const { base = options.base ?? '', branch = '' } = choices;
  return (
    <div className="labelled">
      <div className="field-pair">
        <LabelledField label="New branch">
          <input
            className="field"
            spellCheck={false}
            placeholder={named}
            value={branch}
            onChange={({ target }) => choosePlace(repoPath, { branch: target.value })}
          />
        </LabelledField>
        <LabelledField label="Base">
          <Select
            label="Base"
            value={base}
            options={options.branches.map(({ name }) => [name, name])}
            onChange={(name) => choosePlace(repoPath, { base: name })}
          />
        </LabelledField>
      </div>
      <Help>
        {options.hasRemote
          ? `${base} is fetched first, if a remote has it.`
          : `This repository has no remote, so it starts from your local ${base}.`}
      </Help>
    </div>
  );
}

export function ExistingBranchField({ repoPath, options, choices, reload }: Props & { reload: () => void }): ReactNode {
  const list = useId();
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => {
    void invoke('fetchBranches', repoPath).then((result) => {
      if (!result.ok) setProblem({ message: result.problem.message, hint: 'These are the ones that were known.' });
      reload();
    });
  }, [repoPath, reload]);
  return (
    <div className="labelled">
      <label>
        <span>Branch</span>
        <input
          className="field"
          list={list}
          spellCheck={false}
          placeholder="Type to search, here and on the remotes"
          value={choices.existing ?? ''}
          onChange={({ target }) => choosePlace(repoPath, { existing: target.value })}
        />
      </label>
      <datalist id={list}>
        {options.branches.map(({ name, remote }) => (
          <option key={name} value={name} label={remote && `On ${remote}`} />
        ))}
      </datalist>
      <Help problem={problem}>It gets a worktree, unless it is checked out already.</Help>
    </div>
  );
}

export function PullField({ repoPath, choices }: Omit<Props, 'options'>): ReactNode {
  const list = useId();
  const [pulls, , problem] = useLoaded(useCallback(() => invoke('openPulls', repoPath), [repoPath]));
  const chosen = pulls?.find(({ number }) => number === pullNumberIn(choices.pull));
  const idle = pulls?.length === 0 ? 'None is open.' : 'It gets a worktree of its own.';
  return (
    <div className="labelled">
      <label>
        <span>Number or title</span>
        <input
          className="field"
          list={list}
          spellCheck={false}
          placeholder="Type to search the open pull requests"
          value={choices.pull ?? ''}
          onChange={({ target }) => choosePlace(repoPath, { pull: target.value })}
        />
      </label>
      <datalist id={list}>
        {pulls?.map(({ number, title, author }) => (
          <option key={number} value={`#${number} ${title}`} label={author} />
        ))}
      </datalist>
      <Help problem={problem}>
        {!pulls && 'Asking GitHub…'}
        {pulls && (chosen ? `${chosen.title}, by ${chosen.author}${chosen.fromFork ? ', from a fork' : ''}` : idle)}
      </Help>
    </div>
  );
}
