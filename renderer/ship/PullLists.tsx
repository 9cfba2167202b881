import { CircleCheck, CircleDashed, CircleMinus, CircleX, Forward } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check, PullComment } from '../../shared/ship.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { capitalised, formatWhen } from '../ui/format.ts';
import { Link } from '../ui/Link.tsx';
import { VERDICTS } from './labels.ts';

const CHECKS = { failed: CircleX, running: CircleDashed, passed: CircleCheck, skipped: CircleMinus };
const ORDER = Object.keys(CHECKS);

/** Absent once the pull request is no longer open. */
type Send = ((key: string) => Promise<unknown>) | undefined;

export function CheckList({ checks, send }: { checks: Check[]; send: Send }): ReactNode {
  const sorted = checks.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  return (
    <ul className="pull-list checks" aria-label="Checks">
      {sorted.map(({ key, name, state, url }) => {
        const Icon = CHECKS[state];
        return (
          <li key={key} className={`check ${state}`}>
            <Icon aria-hidden />
            <span className="grow truncate">
              <Link href={url}>
                <EscapedText text={name} />
              </Link>
            </span>
            <small>{capitalised(state)}</small>
            {send && state === 'failed' && (
              <AsyncButton
                variant="quiet"
                icon={Forward}
                aria-label={`Send ${name} to the agent`}
                action={() => send(key)}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Bodies are shown as written, not as Markdown, which could hide what the agent would be sent. */
export function CommentList({
  comments,
  news,
  send,
}: {
  comments: PullComment[];
  news: string[];
  send: Send;
}): ReactNode {
  return (
    <ul className="pull-list" aria-label="Comments">
      {comments.toReversed().map(({ key, author, body, at, url, place, verdict }) => (
        <li key={key} className="pull-comment">
          <div>
            <strong>{author}</strong>
            <small className="grow truncate">
              <Link href={url}>{formatWhen(at)}</Link>
              {place && <EscapedText text={` · ${place}`} />}
            </small>
            {verdict && <Badge tone={verdict === 'approved' ? 'good' : 'warning'}>{VERDICTS[verdict]}</Badge>}
            {news.includes(key) && <Badge tone="accent">New</Badge>}
            {send && body && (
              <AsyncButton
                variant="quiet"
                icon={Forward}
                aria-label={`Send ${author}'s comment to the agent`}
                action={() => send(key)}
              />
            )}
          </div>
          {body && (
            <p>
              <EscapedText text={body.replaceAll('\r\n', '\n')} />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
