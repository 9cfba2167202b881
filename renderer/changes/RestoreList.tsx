import { type ReactNode, useCallback, useState } from 'react';
import { isChosenByDefault, type Reach, type RestoredFile, type RestorePreview } from '../../shared/changes.ts';
import type { UndoRequest } from '../../shared/inputs.ts';
import type { Problem } from '../../shared/problem.ts';
import { invoke } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Listing } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { Rows } from '../ui/Rows.tsx';
import { UndoFile } from './UndoFile.tsx';

export interface Restore {
  sessionId: string;
  /** Absent while it loads. */
  preview?: RestorePreview;
  problem?: Problem;
  /** Absent while no file is ticked. */
  request?: UndoRequest;
  toggle: (file: RestoredFile) => void;
  reload: () => void;
}

/** What going back to a checkpoint would do, and the files that the person has ticked. */
export function useRestore(sessionId: string, checkpointId: string | undefined, reach: Reach): Restore {
  const [loaded, reload, problem] = useLoaded(
    useCallback(async () => {
      if (!checkpointId) return { ok: true, value: undefined } as const;
      const result = await invoke('previewUndo', { sessionId, checkpointId, reach });
      return result.ok ? { ...result, value: { ...result.value, reach } } : result;
    }, [sessionId, checkpointId, reach]),
  );
  const preview = loaded?.reach === reach ? loaded : undefined;
  // A tick holds only for the list in which it was made.
  const [ticks, setTicks] = useState<{ seen?: string; toggled: Set<string> }>({ toggled: new Set() });
  const { files = [], fingerprint: seen = '' } = preview ?? {};
  const toggled = ticks.seen === seen ? ticks.toggled : new Set<string>();
  const paths = files.filter((file) => isChosenByDefault(file) !== toggled.has(file.path)).map(({ path }) => path);
  return {
    sessionId,
    preview,
    problem,
    request: checkpointId && paths.length > 0 ? { checkpointId, reach, seen, paths } : undefined,
    toggle: ({ path }) => setTicks({ seen, toggled: toggled.symmetricDifference(new Set([path])) }),
    reload,
  };
}

export function RestoreList({ sessionId, preview, request, toggle }: Restore): ReactNode {
  const { files = [], formerBranch } = preview ?? {};
  const chosen = new Set(request?.paths);
  return (
    <>
      {formerBranch && (
        <Note level="warning" problem={{ message: `This turn began on another branch, ${formerBranch}.` }} />
      )}
      <Listing label="What will change">
        {files.length === 0 && <span className="muted">{preview ? 'They are that way already.' : 'Comparing…'}</span>}
        {preview && (
          <Rows rows={files.toSorted((a, b) => Number(!a.note) - Number(!b.note))} label="Files">
            {(file) => (
              <UndoFile
                key={file.path}
                sessionId={sessionId}
                file={file}
                later={preview.later}
                chosen={chosen.has(file.path)}
                toggle={() => toggle(file)}
              />
            )}
          </Rows>
        )}
      </Listing>
    </>
  );
}
