import { Activity, Bot, ChevronRight, Square } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import type { BackgroundTask } from '../../shared/progress.ts';
import { invoke, invokeWithToast } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { CommandOutput } from '../ui/CommandOutput.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatWait } from '../ui/format.ts';
import { terminalRows } from '../ui/terminal-lines.ts';
import { useNow } from '../ui/useNow.ts';

const READ_EVERY_MS = 1000;
const MOST_ROWS = 100;

interface TaskRef {
  sessionId: string;
  taskId: string;
}

/** It is read only while it is on screen. */
function Output({ sessionId, taskId }: TaskRef): ReactNode {
  const [output, reload, problem] = useLoaded(
    useCallback(() => invoke('taskOutput', { sessionId, taskId }), [sessionId, taskId]),
  );
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), READ_EVERY_MS);
    return () => clearInterval(timer);
  }, [reload]);
  const rows = useMemo(() => terminalRows(output ?? '').slice(-MOST_ROWS), [output]);
  return (
    <div className="panel-code task-output" role="group" aria-label="Output" tabIndex={0}>
      <div>
        {rows.length > 0 ? (
          <CommandOutput rows={rows} label="Output" />
        ) : (
          <small>{problem ? `Its output cannot be read: ${problem.message}` : 'No output yet.'}</small>
        )}
      </div>
    </div>
  );
}

export function BackgroundTaskRow({ sessionId, task }: { sessionId: string; task: BackgroundTask }): ReactNode {
  const { id: taskId, kind, label, since } = task;
  const [open, setOpen] = useState(false);
  const Icon = kind === 'subagent' ? Bot : Activity;
  const age = formatWait(useNow(15_000) - since);
  return (
    <li>
      <div className="task-row">
        <button type="button" className="progress-row" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon aria-hidden />
          <span className={`grow truncate ${kind}`}>
            <EscapedText text={label} />
          </span>
          <small>In the background{age !== 'now' && ` for ${age}`}</small>
          <ChevronRight aria-hidden className="chevron" />
        </button>
        <AsyncButton
          variant="quiet"
          icon={Square}
          aria-label={`Stop ${label}`}
          action={() => invokeWithToast('stopTask', { sessionId, taskId })}
        >
          Stop
        </AsyncButton>
      </div>
      {open && <Output sessionId={sessionId} taskId={taskId} />}
    </li>
  );
}
