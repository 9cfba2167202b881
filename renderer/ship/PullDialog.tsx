import { ExternalLink, Forward } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { Session } from '../../shared/session.ts';
import { isOpen, type PullRequest } from '../../shared/ship.ts';
import { fireAndForget, invoke } from '../state/api.ts';
import { closeDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { Note } from '../ui/Note.tsx';
import { sendNews } from './hand-over.ts';
import { PULL_STATES, standingOf } from './labels.ts';
import { MergePullDialog } from './MergePullDialog.tsx';
import { CheckList, CommentList } from './PullLists.tsx';

/** A session's pull request, with its checks and comments. */
export function PullDialog({ session }: { session: Session }): ReactNode {
  const { id, pull: summary } = session;
  const [{ pull, problem } = {}, , failure] = useLoaded(useCallback(() => invoke('pullDetails', id), [id]));
  const [merging, setMerging] = useState<PullRequest>();
  if (merging) return <MergePullDialog session={session} pull={merging} />;
  if (!summary) return null;
  const { number, state, url, news } = summary;
  const { label, icon, tone } = PULL_STATES[state];
  // It closes either way: the transcript shows what was sent, and a failure is shown under the page.
  const send = (keys?: string[]): Promise<void> => sendNews(session, keys).then(closeDialog);
  const sendOne = isOpen(summary) ? (key: string) => send([key]) : undefined;
  const trouble = failure ?? problem;
  return (
    <Dialog label={`Pull request #${number}`} className="pull-dialog" onDismiss={closeDialog}>
      <header>
        <Badge tone={tone} icon={icon}>
          #{number} {label}
        </Badge>
        <h2 className="grow truncate">{pull && <EscapedText text={pull.title} />}</h2>
        <Button variant="quiet" icon={ExternalLink} onClick={() => fireAndForget('openLink', url)}>
          GitHub
        </Button>
      </header>
      <div className="dialog-body" tabIndex={0}>
        {trouble && <Note level="warning" problem={trouble} />}
        <p className="muted">
          Into {summary.base}
          {isOpen(summary) && ` · ${standingOf(summary)}`}
        </p>
        {!pull && !trouble && <p className="muted">Asking GitHub…</p>}
        {!!pull?.checks.length && <CheckList checks={pull.checks} send={sendOne} />}
        {!!pull?.comments.length && <CommentList comments={pull.comments} news={news?.keys ?? []} send={sendOne} />}
      </div>
      <footer>
        <span className="grow" />
        <Button onClick={closeDialog}>Close</Button>
        {state === 'open' && (
          <Button
            variant={news ? 'plain' : 'primary'}
            disabled={!pull || pull.conflicts}
            onClick={() => setMerging(pull)}
          >
            Merge…
          </Button>
        )}
        {news && (
          <AsyncButton variant="primary" icon={Forward} action={() => send()}>
            Send what is new to the agent
          </AsyncButton>
        )}
      </footer>
    </Dialog>
  );
}
