import { type ReactNode, useCallback, useId } from 'react';
import { RepoSetupFields } from '../repo/RepoSetupFields.tsx';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { LabelledField } from '../ui/FormDialog.tsx';
import { choosePlace, type PlaceChoices } from './draft.ts';

interface Props {
  repoPath: string;
  choices: PlaceChoices;
  projects: string[];
  inWorktree: boolean;
}

/** What is chosen once for a repository. Folded, it says in one line what will happen. */
export function FolderAndCommands({ repoPath, choices, projects, inWorktree }: Props): ReactNode {
  const list = useId();
  const subfolder = choices.subfolder?.trim() || undefined;
  const [setup] = useLoaded(useCallback(() => invoke('repoSetup', { repoPath, subfolder }), [repoPath, subfolder]));
  const command = choices.setup?.setup ?? setup?.commands.setup;
  const facts = [subfolder && `in ${subfolder}`, inWorktree && command && `set up with ${command}`].filter(Boolean);
  return (
    <details className="task-more" onToggle={({ currentTarget }) => currentTarget.scrollIntoView({ block: 'nearest' })}>
      <summary className="truncate">
        Folder and commands <span className="muted">{facts.join(', ')}</span>
      </summary>
      <div>
        <LabelledField label="Working folder" help="A sub-folder, as in a monorepo. Leave it empty for the top.">
          <input
            className="field"
            list={list}
            spellCheck={false}
            placeholder={projects[0]}
            value={choices.subfolder ?? ''}
            onChange={({ target }) => choosePlace(repoPath, { subfolder: target.value })}
          />
        </LabelledField>
        <datalist id={list}>
          {projects.map((folder) => (
            <option key={folder} value={folder} />
          ))}
        </datalist>
        <RepoSetupFields
          setup={setup}
          edits={choices.setup}
          onChange={(edits) => choosePlace(repoPath, { setup: edits })}
        />
      </div>
    </details>
  );
}
