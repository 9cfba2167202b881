import { type ReactNode, useCallback, useState } from 'react';
import { invoke } from '../state/api.ts';
import { useRepoName } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { RepoSetupFields, saveSetup, type SetupEdits } from './RepoSetupFields.tsx';
import type { ProjectPlace } from './project-place.ts';

export function RepoSetupDialog({ repoPath, checkout, subfolder }: ProjectPlace): ReactNode {
  const [setup, , problem] = useLoaded(
    useCallback(() => invoke('repoSetup', { repoPath, checkout, subfolder }), [repoPath, checkout, subfolder]),
  );
  const [edits, setEdits] = useState<SetupEdits>();
  return (
    <FormDialog
      title={`Commands of ${[useRepoName(repoPath), subfolder].filter(Boolean).join('/')}`}
      submitLabel="Save"
      disabled={!setup}
      problem={problem}
      submit={() => saveSetup(repoPath, subfolder, edits)}
    >
      <RepoSetupFields setup={setup} edits={edits} onChange={setEdits} />
    </FormDialog>
  );
}
