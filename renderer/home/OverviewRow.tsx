import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Need, needInWords } from '../../shared/needs.ts';
import type { Session } from '../../shared/session.ts';
import { isOpen, type Stage, stageOf, type Work } from '../../shared/ship.ts';
import { lastWords, plural } from '../../shared/text.ts';
import { summaryOf } from '../requests/summary.ts';
import { isContained } from '../sandbox/containment.ts';
import { shownState, titleOf } from '../session/labels.ts';
import { StateIndicator } from '../session/StateIndicator.tsx';
import { standingOf } from '../ship/labels.ts';
import { useFreshWork } from '../ship/useWork.ts';
import { navigate, repoName, useAgentName, useWorktree } from '../state/app.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { capitalised, formatCost, formatCount, formatDuration, formatWait } from '../ui/format.ts';
import { useNow } from '../ui/useNow.ts';

const SAID_CHARS = 140;
const TONES: Partial<Record<Stage, Tone>> = { conflicts: 'warning', 'in review': 'accent', merged: 'good' };

function Elapsed({ since }: { since: number }): ReactNode {
  return formatDuration(Math.max(0, useNow(1000) - since)).replace(/\.\d/, '');
}

function DiffSize({ diff: { files, added, removed } }: Work): ReactNode {
  return (
    files > 0 && (
      <small className="diff-size">
        {plural(files, 'file')}
        {added > 0 && <span className="count-added"> +{formatCount(added)}</span>}
        {removed > 0 && <span className="count-removed"> −{formatCount(removed)}</span>}
      </small>
    )
  );
}

/** What it needs, or else what it is doing, or else what it last said. */
function newsOf({ folder, problem, doing, lastSaid, cutOff, setUp }: Session, need?: Need): string | undefined {
  if (need?.kind === 'request') return summaryOf(need.request, folder);
  if (problem) return problem.message;
  if (setUp) return setUp.problem?.message ?? (setUp.state === 'running' ? 'Setting up' : 'Waits for its set-up');
  if (need && need.kind !== 'finished') return needInWords(need);
  if (doing) return /^(writing|thinking|taking)/.test(doing) ? capitalised(doing) : doing;
  if (cutOff === 'mid-turn') return 'Cut off in the middle of a turn';
  const said = lastSaid && lastWords(lastSaid.replace(/```\w*|\*\*|`/g, ''), SAID_CHARS);
  return said || (need && needInWords(need));
}

interface Props {
  session: Session;
  need?: Need;
  /** False if a later session has used its folder, so that what is there is no longer its work. */
  isCurrent: boolean;
  now: number;
}

export function OverviewRow({ session, need, isCurrent, now }: Props): ReactNode {
  const { id, folder, turnStartedAt, usage, guardian, pull } = session;
  useFreshWork(id, { wanted: isCurrent || isOpen(pull) });
  const made = useWorktree(folder)?.branch;
  const branch = session.work?.branch ?? made;
  const work = isCurrent || session.work?.merged ? session.work : undefined;
  const stage = stageOf({ work, pull });
  const cost = usage.costUsd + (guardian?.costUsd ?? 0);
  const tokens = usage.inputTokens + usage.outputTokens;
  const details = [
    pull && `#${pull.number}`,
    useAgentName(session.agentId),
    session.background && `${session.background.length} in the background`,
    session.mode === 'unattended' && 'Unattended',
    isContained(session) && 'Sandboxed',
    cost > 0 ? formatCost(cost) : tokens > 0 && `${formatCount(tokens)} tokens`,
  ].filter(Boolean);
  const news = newsOf(session, need);
  const wait = formatWait(now - session.updatedAt);
  const lastActive = wait === 'now' ? 'just now' : `${wait} ago`;
  return (
    <button type="button" className="card-row overview-row" onClick={() => navigate({ kind: 'session', id })}>
      <strong className="truncate">{titleOf(session)}</strong>
      <StateIndicator state={shownState(session)} />
      <span className={`overview-news truncate ${need && need.kind !== 'finished' ? 'pressing' : ''}`}>
        {news && <EscapedText text={news} />}
      </span>
      <small className="overview-place truncate">
        {repoName(session.repoPath)}
        {branch && (
          <>
            {' '}
            <GitBranch aria-hidden /> <EscapedText text={branch} />
          </>
        )}
        {` · ${details.join(' · ')}`}
      </small>
      <span className="overview-work">
        {work && stage !== 'merged' && <DiffSize {...work} />}
        {stage && (
          <Badge tone={TONES[stage]} title={pull && stage === 'in review' ? standingOf(pull) : undefined}>
            {capitalised(stage)}
          </Badge>
        )}
      </span>
      <small className="overview-time">{turnStartedAt ? <Elapsed since={turnStartedAt} /> : lastActive}</small>
    </button>
  );
}
