import { type ReactNode, useMemo } from 'react';
import type { Action } from '../../shared/action.ts';
import type { ToolItem, ToolStatus } from '../../shared/transcript.ts';
import { ActionView } from '../action/ActionView.tsx';
import { Checklist } from '../progress/Checklist.tsx';
import { CommandOutput } from '../ui/CommandOutput.tsx';
import { parseOutput, terminalRows } from '../ui/terminal-lines.ts';
import { useParsed } from '../ui/useParsed.ts';
import { useToggle } from './items.ts';
import { exceedsLines, ShowAll } from './ShowAll.tsx';
import { useFullItem } from './useFullItem.ts';

const ACTION_LINES = 14;
const OUTPUT_ROWS = 5;
const NO_OUTPUT = '(Bash completed with no output)';
const WITHOUT_OUTPUT: Partial<Record<ToolStatus, string>> = {
  running: 'Its output comes when it ends.',
  background: 'Its output is above the message.',
};
const MAX_ROW_COMMAND_CHARS = 60;

function textsOf(action: Action): string[] {
  if (action.kind === 'write') return action.files.map((file) => file.diff);
  if (action.kind === 'shell') return [action.command];
  return 'args' in action ? [action.args] : [];
}

/** A file or a page is read from its start. What a command has to say is at its end. */
const isReadFromEnd = ({ call, status }: ToolItem): boolean => call.action.kind === 'shell' || status === 'failed';

function outputToShow(item: ToolItem): string {
  const { call, status, output = '', outputEnd = output } = item;
  // "The file was updated" adds nothing to a diff, and what a call in the background has returned is only a receipt.
  const isReceipt =
    status === 'background' || (call.action.kind === 'write' && status === 'done') || output === NO_OUTPUT;
  if (isReceipt) return '';
  return isReadFromEnd(item) ? outputEnd : output;
}

/** `opened` is true once the person has asked for them. Until then, they leave out what the row nearly says. */
export function ToolDetails({
  item: preview,
  folder,
  opened,
}: {
  item: ToolItem;
  folder: string;
  opened: boolean;
}): ReactNode {
  const [all, toggleAll] = useToggle(`all:${preview.seq}`, false);
  const isCommand = preview.call.action.kind === 'shell';
  // The first release's previews hold only the start of an output.
  const lacksEnd = isCommand && !preview.outputEnd && !!preview.output;
  const item = useFullItem(preview, all || lacksEnd);
  const { call, status, todos } = item;
  const { action } = call;
  const showsEnd = isReadFromEnd(item);
  const parsed = useParsed(outputToShow(item), parseOutput);
  const rows = useMemo(() => parsed?.result ?? terminalRows(outputToShow(preview)), [parsed, preview]);
  const few = showsEnd ? rows.slice(-OUTPUT_ROWS) : rows.slice(0, OUTPUT_ROWS);
  const isOneLine = action.kind === 'shell' && !action.command.includes('\n');
  const inRow = isOneLine ? !opened || action.command.length <= MAX_ROW_COMMAND_CHARS : !opened && !isCommand;
  const long =
    preview.clipped === true ||
    rows.length > OUTPUT_ROWS ||
    (!inRow && textsOf(action).some((each) => exceedsLines(each, ACTION_LINES)));
  if (todos)
    return (
      <div className="tool-details">
        <Checklist todos={todos} />
      </div>
    );
  return (
    <div className="tool-details">
      {(!inRow || (all && !isOneLine)) && (
        <ActionView action={action} folder={folder} limit={all ? undefined : ACTION_LINES} hideHeading />
      )}
      {rows.length > 0 && (
        <div className={`panel-code tool-output ${all ? '' : 'folded'} ${showsEnd ? 'from-end' : ''}`}>
          <div>
            <CommandOutput rows={all ? rows : few} label="Output" />
          </div>
        </div>
      )}
      {opened && isCommand && rows.length === 0 && (
        <small className="panel-code">{WITHOUT_OUTPUT[status] ?? 'No output.'}</small>
      )}
      {long && <ShowAll on={all} toggle={toggleAll} />}
    </div>
  );
}
