import { Activity, Ban, Check, ChevronRight, CircleSlash, Hand, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Action } from '../../shared/action.ts';
import type { ToolItem, ToolStatus } from '../../shared/transcript.ts';
import { ActionView } from '../action/ActionView.tsx';
import { describeCall } from '../action/describe.ts';
import { REVIEW_LOOKS } from '../requests/ReviewSummary.tsx';
import { Badge } from '../ui/Badge.tsx';
import { formatCost } from '../ui/format.ts';
import { PlainText } from '../ui/PlainText.tsx';
import { Visible } from '../ui/Visible.tsx';
import { decisionInFull } from './decision-words.ts';
import { exceedsLines, ShowAll } from './Fold.tsx';
import { useToggle } from './items.ts';
import { ReviewDialog } from './ReviewDialog.tsx';
import { useWhole } from './useWhole.ts';

const ACTION_LINES = 14;
const OUTPUT_LINES = 6;
const FITS_IN_ROW = 60;

const STATUSES: Record<ToolStatus, { icon: LucideIcon; words: string }> = {
  running: { icon: LoaderCircle, words: 'Running' },
  background: { icon: Activity, words: 'In the background' },
  waiting: { icon: Hand, words: 'Waiting for you' },
  done: { icon: Check, words: 'Done' },
  failed: { icon: X, words: 'Failed' },
  denied: { icon: Ban, words: 'Denied' },
  cancelled: { icon: CircleSlash, words: 'Cancelled' },
};

const textsOf = (action: Action): string[] =>
  action.kind === 'write'
    ? action.files.map((file) => file.diff)
    : action.kind === 'shell'
      ? [action.command]
      : 'args' in action
        ? [action.args]
        : [];

function Details({ item: preview, folder }: { item: ToolItem; folder: string }): ReactNode {
  const [all, toggleAll] = useToggle(`all:${preview.seq}`, false);
  const { call, output: fullOutput, status } = useWhole(preview, all);
  const { action } = call;
  const rowSaysAll = action.kind === 'shell' && action.command.length <= FITS_IN_ROW && !action.command.includes('\n');
  // After a diff, "the file was updated" adds nothing.
  const output = action.kind === 'write' && status === 'done' ? undefined : fullOutput;
  const long =
    preview.clipped === true ||
    exceedsLines(output, OUTPUT_LINES) ||
    textsOf(action).some((text) => exceedsLines(text, ACTION_LINES));
  return (
    <div className="tool-details">
      {!rowSaysAll && <ActionView action={action} folder={folder} limit={all ? undefined : ACTION_LINES} bare />}
      {output && (
        <div className={`panel-code tool-output ${all ? '' : 'folded'}`}>
          <PlainText text={output} label="Output" limit={all ? undefined : OUTPUT_LINES} />
        </div>
      )}
      {long && <ShowAll on={all} toggle={toggleAll} />}
    </div>
  );
}

function ReviewMark({ item, folder }: { item: ToolItem; folder: string }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!item.review) return null;
  const { status, risk, costUsd } = item.review;
  const { icon: Icon, children: words } = REVIEW_LOOKS[status];
  return (
    <>
      <button type="button" className="review-mark" onClick={() => setOpen(true)}>
        <Icon aria-hidden className={status === 'in-progress' ? 'spin' : undefined} />
        Review: {words.toLowerCase()}
        {!!costUsd && ` · ${formatCost(costUsd)}`}
        {status === 'approved' && risk === 'critical' && <Badge tone="danger">Approved at critical risk</Badge>}
      </button>
      {open && <ReviewDialog item={item} folder={folder} close={() => setOpen(false)} />}
    </>
  );
}

export function ToolRow({ item, folder }: { item: ToolItem; folder: string }): ReactNode {
  const { call, status, decision } = item;
  const telling =
    status === 'failed' || (status === 'done' && (call.action.kind === 'write' || call.action.kind === 'shell'));
  const [open, toggle] = useToggle(`open:${item.seq}`, telling);
  const { icon: Icon, verb, subject } = describeCall(call, folder);
  const { icon: StatusIcon, words } = STATUSES[status];
  const refused = status === 'denied' && decision?.outcome === 'denied';
  return (
    <div className={`tool ${status}`}>
      <button type="button" className="tool-row" aria-expanded={open} onClick={toggle}>
        <Icon aria-hidden />
        <span className="tool-verb">{verb}</span>
        <code className="tool-subject">
          <Visible text={subject} />
        </code>
        {decision?.outcome === 'unreviewed' && <Badge tone="warning">Unreviewed</Badge>}
        {decision?.outcome === 'allowed' && (
          <span
            className="tool-decision truncate"
            title={[decisionInFull(decision), decision.reason].filter(Boolean).join('. ')}
          >
            {decisionInFull(decision)}
          </span>
        )}
        <span className="tool-status">
          <StatusIcon aria-hidden className={status === 'running' ? 'spin' : undefined} />
          <span className={status === 'done' || status === 'running' ? 'screen-reader' : undefined}>
            {refused ? decisionInFull(decision) : words}
          </span>
        </span>
        <ChevronRight aria-hidden className="chevron" />
      </button>
      {refused && decision.reason && <p className="tool-reason">{decision.reason}</p>}
      <ReviewMark item={item} folder={folder} />
      {open && <Details item={item} folder={folder} />}
    </div>
  );
}
