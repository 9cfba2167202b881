import { Activity, Ban, Check, ChevronRight, CircleSlash, Hand, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Action } from '../../shared/action.ts';
import type { ToolItem, ToolStatus } from '../../shared/transcript.ts';
import { ActionView } from '../action/ActionView.tsx';
import { describeCall } from '../action/describe.ts';
import { REVIEW_BADGES } from '../requests/ReviewSummary.tsx';
import { BlockedOffers } from '../sandbox/BlockedOffers.tsx';
import { PLACE_BADGES } from '../sandbox/labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatCost } from '../ui/format.ts';
import { PlainText } from '../ui/PlainText.tsx';
import { ConnectionRow } from './ConnectionRow.tsx';
import { allowedLabel, decisionLabelWithWait } from './decision-labels.ts';
import { useToggle } from './items.ts';
import { ReviewDialog } from './ReviewDialog.tsx';
import { exceedsLines, ShowAll } from './ShowAll.tsx';
import { useFullItem } from './useFullItem.ts';

const ACTION_LINES = 14;
const OUTPUT_LINES = 6;
const MAX_ROW_COMMAND_CHARS = 60;

const STATUSES: Record<ToolStatus, { icon: LucideIcon; label: string }> = {
  running: { icon: LoaderCircle, label: 'Running' },
  background: { icon: Activity, label: 'In the background' },
  waiting: { icon: Hand, label: 'Waiting for you' },
  done: { icon: Check, label: 'Done' },
  failed: { icon: X, label: 'Failed' },
  denied: { icon: Ban, label: 'Denied' },
  cancelled: { icon: CircleSlash, label: 'Cancelled' },
};

function textsOf(action: Action): string[] {
  if (action.kind === 'write') return action.files.map((file) => file.diff);
  if (action.kind === 'shell') return [action.command];
  return 'args' in action ? [action.args] : [];
}

function Details({ item: preview, folder }: { item: ToolItem; folder: string }): ReactNode {
  const [all, toggleAll] = useToggle(`all:${preview.seq}`, false);
  const { call, output: fullOutput, status } = useFullItem(preview, all);
  const { action } = call;
  const commandFitsInRow =
    action.kind === 'shell' && action.command.length <= MAX_ROW_COMMAND_CHARS && !action.command.includes('\n');
  // After a diff, "the file was updated" adds nothing.
  const output = action.kind === 'write' && status === 'done' ? undefined : fullOutput;
  const long =
    preview.clipped === true ||
    exceedsLines(output, OUTPUT_LINES) ||
    textsOf(action).some((text) => exceedsLines(text, ACTION_LINES));
  return (
    <div className="tool-details">
      {!commandFitsInRow && (
        <ActionView action={action} folder={folder} limit={all ? undefined : ACTION_LINES} hideHeading />
      )}
      {output && (
        <div className={`panel-code tool-output ${all ? '' : 'folded'}`}>
          <PlainText text={output} label="Output" limit={all ? undefined : OUTPUT_LINES} />
        </div>
      )}
      {long && <ShowAll on={all} toggle={toggleAll} />}
    </div>
  );
}

function ReviewLink({ item, folder }: { item: ToolItem; folder: string }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!item.review) return null;
  const { status, risk, costUsd } = item.review;
  const { icon: Icon, children: words } = REVIEW_BADGES[status];
  return (
    <>
      <button type="button" className="review-link" onClick={() => setOpen(true)}>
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
  const openByDefault =
    status === 'failed' || (status === 'done' && (call.action.kind === 'write' || call.action.kind === 'shell'));
  const [open, toggle] = useToggle(`open:${item.seq}`, openByDefault);
  const { icon: Icon, verb, subject } = describeCall(call, folder);
  const { icon: StatusIcon, label } = STATUSES[status];
  const refused = status === 'denied' && decision?.outcome === 'denied';
  if (call.action.kind === 'network')
    return (
      <ConnectionRow item={item}>
        <ReviewLink item={item} folder={folder} />
      </ConnectionRow>
    );
  return (
    <div className={`tool ${status}`}>
      <button type="button" className="tool-row" aria-expanded={open} onClick={toggle}>
        <Icon aria-hidden />
        <span className="tool-verb">{verb}</span>
        <code className="tool-subject">
          <EscapedText text={subject} />
        </code>
        {decision?.place === 'outside' && <Badge {...PLACE_BADGES.outside} />}
        {decision?.outcome === 'unreviewed' && <Badge tone="warning">Unreviewed</Badge>}
        {decision?.outcome === 'allowed' && (
          <span
            className="tool-decision truncate"
            title={[allowedLabel(decision), decision.reason].filter(Boolean).join('. ')}
          >
            {allowedLabel(decision)}
          </span>
        )}
        <span className="tool-status">
          <StatusIcon aria-hidden className={status === 'running' ? 'spin' : undefined} />
          <span className={status === 'done' || status === 'running' ? 'screen-reader' : undefined}>
            {refused ? decisionLabelWithWait(decision) : label}
          </span>
        </span>
        <ChevronRight aria-hidden className="chevron" />
      </button>
      {refused && decision.reason && <p className="tool-reason">{decision.reason}</p>}
      <ReviewLink item={item} folder={folder} />
      {open && <Details item={item} folder={folder} />}
      {item.blocked && <BlockedOffers blocked={item.blocked} seq={item.seq} />}
    </div>
  );
}
