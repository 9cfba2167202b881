// One GraphQL query for all that is shown of a pull request, and the reading of its answer.
import { z } from 'zod';
import { type Check, MERGE_METHODS, type PullComment, type PullRequest } from '../../../shared/ship.ts';
import { head } from '../../../shared/text.ts';

const COMMENT_CHARS = 8000;
const SUMMARY_CHARS = 500;
const COMMENT = 'id url body createdAt viewerDidAuthor author { login }';

export const PULL_QUERY = `query GatehousePull($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    squashMergeAllowed mergeCommitAllowed rebaseMergeAllowed viewerDefaultMergeMethod
    pullRequest(number: $number) {
      number url title state isDraft baseRefName headRefOid mergeable reviewDecision
      history: commits(last: 100) { nodes { commit { oid } } }
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
        __typename
        ... on CheckRun { name status conclusion title detailsUrl startedAt checkSuite { workflowRun { workflow { name } } } }
        ... on StatusContext { context state description targetUrl createdAt }
      } } } } } }
      comments(last: 50) { nodes { ${COMMENT} } }
      reviews(last: 50) { nodes { ${COMMENT} state } }
      reviewThreads(last: 50) { nodes { isResolved path line comments(last: 10) { nodes { ${COMMENT} } } } }
    }
  }
}`;

const optional = z.string().nullish();
const nodes = <T>(node: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .object({ nodes: z.array(node.nullable()) })
    .nullable()
    .transform((list) => list?.nodes.filter((each) => each !== null) ?? []);

const comment = z.object({
  id: z.string(),
  url: z.string(),
  body: z.string(),
  createdAt: z.string(),
  viewerDidAuthor: z.boolean(),
  author: z.object({ login: z.string() }).nullable(),
  state: optional,
});

const context = z.discriminatedUnion('__typename', [
  z.object({
    __typename: z.literal('CheckRun'),
    name: z.string(),
    status: z.string(),
    conclusion: optional,
    title: optional,
    detailsUrl: optional,
    startedAt: optional,
    checkSuite: z.object({ workflowRun: z.object({ workflow: z.object({ name: z.string() }) }).nullish() }).nullish(),
  }),
  z.object({
    __typename: z.literal('StatusContext'),
    context: z.string(),
    state: z.string(),
    description: optional,
    targetUrl: optional,
    createdAt: optional,
  }),
]);

export const pullAnswer = z.object({
  data: z.object({
    repository: z.object({
      squashMergeAllowed: z.boolean(),
      mergeCommitAllowed: z.boolean(),
      rebaseMergeAllowed: z.boolean(),
      viewerDefaultMergeMethod: optional,
      pullRequest: z.object({
        number: z.int(),
        url: z.string(),
        title: z.string(),
        state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
        isDraft: z.boolean(),
        baseRefName: z.string(),
        headRefOid: z.string(),
        mergeable: optional,
        reviewDecision: optional,
        history: nodes(z.object({ commit: z.object({ oid: z.string() }) })),
        commits: nodes(
          z.object({ commit: z.object({ statusCheckRollup: z.object({ contexts: nodes(context) }).nullable() }) }),
        ),
        comments: nodes(comment),
        reviews: nodes(comment),
        reviewThreads: nodes(
          z.object({ isResolved: z.boolean(), path: z.string(), line: z.int().nullish(), comments: nodes(comment) }),
        ),
      }),
    }),
  }),
});

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;
const VERDICTS: Record<string, PullComment['verdict']> = { APPROVED: 'approved', CHANGES_REQUESTED: 'changes' };

function checkState(word: string): Check['state'] {
  if (word === 'SUCCESS') return 'passed';
  if (['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE', 'ACTION_REQUIRED'].includes(word)) return 'failed';
  return ['NEUTRAL', 'SKIPPED', 'CANCELLED', 'STALE'].includes(word) ? 'skipped' : 'running';
}

/** Of several runs of one check, only the latest counts. */
function checksOf(contexts: z.infer<typeof context>[], commit: string): Check[] {
  const runs = contexts.map((each) => {
    if (each.__typename === 'StatusContext')
      return { name: each.context, word: each.state, text: each.description, url: each.targetUrl, at: each.createdAt };
    const name = [each.checkSuite?.workflowRun?.workflow.name, each.name].filter(Boolean).join(' / ');
    return { name, word: each.conclusion ?? each.status, text: each.title, url: each.detailsUrl, at: each.startedAt };
  });
  // One that has not started yet is the latest.
  runs.sort((a, b) => (a.at ?? '9').localeCompare(b.at ?? '9'));
  return [...new Map(runs.map((run) => [run.name, run])).values()]
    .map(({ name, word, text, url, at }) => ({
      key: `${commit} ${at} ${name}`,
      name,
      state: checkState(word),
      summary: text ? head(text, SUMMARY_CHARS) : undefined,
      url: url ?? undefined,
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function commentOf(found: z.infer<typeof comment>, place?: string, resolved = false): PullComment {
  const verdict = VERDICTS[found.state ?? ''];
  return {
    key: found.id,
    author: found.author?.login ?? 'ghost',
    body:
      found.body.length > COMMENT_CHARS ? `${head(found.body, COMMENT_CHARS)}\n[The rest is on GitHub.]` : found.body,
    at: Date.parse(found.createdAt),
    url: found.url,
    place,
    verdict,
    settled: resolved || found.viewerDidAuthor || verdict === 'approved',
  };
}

export function pullRequestOf({ data: { repository } }: z.infer<typeof pullAnswer>): PullRequest {
  const pull = repository.pullRequest;
  const comments = [
    ...[...pull.comments, ...pull.reviews].map((each) => commentOf(each)),
    ...pull.reviewThreads.flatMap(({ path, line, isResolved, comments: thread }) =>
      thread.map((each) => commentOf(each, line ? `${path}:${line}` : path, isResolved)),
    ),
  ];
  const { squashMergeAllowed: squash, mergeCommitAllowed: merge, rebaseMergeAllowed: rebase } = repository;
  const usual = repository.viewerDefaultMergeMethod?.toLowerCase();
  return {
    number: pull.number,
    url: pull.url,
    title: pull.title,
    state: pull.state === 'OPEN' && pull.isDraft ? 'draft' : STATES[pull.state],
    base: pull.baseRefName,
    head: pull.headRefOid,
    commits: pull.history.map(({ commit }) => commit.oid),
    review: VERDICTS[pull.reviewDecision ?? ''],
    conflicts: pull.mergeable === 'CONFLICTING',
    checks: checksOf(pull.commits[0]?.commit.statusCheckRollup?.contexts ?? [], pull.headRefOid),
    // A review that only holds comments on the diff has no words of its own.
    comments: comments.filter(({ body, verdict }) => body.trim() || verdict).sort((a, b) => a.at - b.at),
    methods: MERGE_METHODS.filter((method) => ({ squash, merge, rebase })[method]).sort(
      (a, b) => Number(b === usual) - Number(a === usual),
    ),
  };
}
