import { type Check, isOpen, type PullComment, type PullRequest, type PullSummary } from '../../../shared/ship.ts';
import { plural } from '../../../shared/text.ts';

/** What is stored of a pull request. */
export interface KnownPull {
  pull: PullRequest;
  /** The keys of the checks and comments that were sent to the agent, or dismissed. */
  settled: string[];
}

function inWords(checks: Check[], comments: PullComment[]): string {
  const [check] = checks;
  const authors = [...new Set(comments.map(({ author }) => author))];
  return [
    check && (checks.length === 1 ? `${check.name} failed` : `${checks.length} checks failed`),
    comments.length > 0 &&
      `${plural(comments.length, 'new comment')}${authors.length === 1 ? ` from ${authors[0]}` : ''}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Comments from before the session began are no news to it. */
export function summaryOf(
  { pull, settled }: KnownPull,
  { createdAt, before, branch }: { createdAt: number; before?: PullSummary; branch?: string },
  now: number,
): PullSummary {
  const { number, url, state, base, review, conflicts } = pull;
  const isNew = ({ key }: { key: string }): boolean => isOpen(pull) && !settled.includes(key);
  const checksThat = (wanted: Check['state']): Check[] => pull.checks.filter((check) => check.state === wanted);
  const failed = checksThat('failed').filter(isNew);
  // GitHub's times are in whole seconds.
  const comments = pull.comments.filter((each) => isNew(each) && !each.settled && each.at > createdAt - 1000);
  const keys = [...failed, ...comments].map(({ key }) => key);
  const earlier = before?.news;
  const since = earlier && keys.every((key) => earlier.keys.includes(key)) ? earlier.since : now;
  const checks = {
    passed: checksThat('passed').length,
    failed: checksThat('failed').length,
    running: checksThat('running').length,
  };
  const news = keys.length > 0 ? { keys, words: inWords(failed, comments), since } : undefined;
  return { number, url, state, base, review, conflicts, branch, checks, news };
}
