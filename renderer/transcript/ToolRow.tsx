import './tool-rows.css';
import {
  Activity,
  Ban,
  Check,
  ChevronRight,
  CircleSlash,
  Hand,
  ListTodo,
  LoaderCircle,
  type LucideIcon,
  X,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileChange } from '../../shared/action.ts';
import { todoTally } from '../../shared/progress.ts';
import type { ToolItem, ToolStatus } from '../../shared/transcript.ts';
import { describeCall } from '../action/describe.ts';
import { REVIEW_BADGES } from '../requests/ReviewSummary.tsx';
import { BlockedOffers } from '../sandbox/BlockedOffers.tsx';
import { PLACE_BADGES } from '../sandbox/labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatCost } from '../ui/format.ts';
import { ConnectionRow } from './ConnectionRow.tsx';
import { allowedLabel, decisionLabelWithWait } from './decision-labels.ts';
import { useToggle, useTranscript } from './items.ts';
import { ReviewDialog } from './ReviewDialog.tsx';
import { useFolding } from './RunLine.tsx';
import { ToolDetails } from './ToolDetails.tsx';

const STATUSES: Record<ToolStatus, { icon: LucideIcon; label: string }> = {
  running: { icon: LoaderCircle, label: 'Running' },
  background: { icon: Activity, label: 'In the background' },
  waiting: { icon: Hand, label: 'Waiting for you' },
  done: { icon: Check, label: 'Done' },
  failed: { icon: X, label: 'Failed' },
  denied: { icon: Ban, label: 'Denied' },
  cancelled: { icon: CircleSlash, label: 'Cancelled' },
};

function LineCounts({ files }: { files: FileChange[] }): ReactNode {
  const [added, removed] = [/^\+/gm, /^-/gm].map((sign) =>
    files.reduce((sum, { diff }) => sum + (diff.match(sign)?.length ?? 0), 0),
  );
  return (
    <small className="line-counts">
      {!!added && <span className="count-added">+{added}</span>}{' '}
      {!!removed && <span className="count-removed">−{removed}</span>}
    </small>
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
  const { call, status, decision, todos } = item;
  const { inRun } = useFolding(item.seq);
  const openByDefault = status === 'failed' || (status === 'done' && call.action.kind === 'shell' && !inRun);
  const [open, toggle] = useToggle(`open:${item.seq}`, openByDefault);
  const opened = useTranscript(({ toggles }) => toggles[`open:${item.seq}`] === true);
  const {
    icon: Icon,
    verb,
    subject,
  } = todos ? { icon: ListTodo, verb: 'To-do list', subject: todoTally(todos) } : describeCall(call, folder);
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
        {call.action.kind === 'write' && !item.clipped && <LineCounts files={call.action.files} />}
        <span className="grow" />
        {decision?.place === 'outside' && <Badge {...PLACE_BADGES.outside} />}
        {decision?.outcome === 'unreviewed' && <Badge tone="warning">Unreviewed</Badge>}
        {item.imported && (
          <span className="tool-decision" title="It did not pass the gate">
            Imported
          </span>
        )}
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
      {open && <ToolDetails item={item} folder={folder} opened={opened} />}
      {item.blocked && <BlockedOffers blocked={item.blocked} seq={item.seq} />}
    </div>
  );
}
