// What the stand-in GitHub answers, in the shapes of GitHub's GraphQL schema.

export const HOST = 'github.localhost';
export const VIEWER = 'me';

const connection = (nodes: object[]) => ({ nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false } });
const user = (login: string) => ({ __typename: 'User', id: `U_${login}`, login, name: login });

const commentNode = (comment, url: string) => ({
  ...comment,
  author: user(comment.author),
  authorAssociation: 'MEMBER',
  viewerDidAuthor: comment.author === VIEWER,
  url: `${url}#${comment.id}`,
  reactionGroups: [],
});

const checkNode = ({ name, conclusion, job }, repoUrl: string) => ({
  __typename: 'CheckRun',
  name,
  status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
  conclusion,
  detailsUrl: `${repoUrl}/actions/runs/1/job/${job}`,
  checkSuite: { workflowRun: { workflow: { name: 'CI' } } },
});

/** `state` is what `startGitHub` keeps of one repository. */
export function schemaRoot(state) {
  const { owner, name, pulls } = state;
  const repoUrl = `http://${HOST}/${owner}/${name}`;

  function pullNode(pull) {
    const url = `${repoUrl}/pull/${pull.number}`;
    const oid = state.headOf(pull);
    const checks = pull.checks.filter((check) => check.commit === oid).map((check) => checkNode(check, repoUrl));
    const commit = { oid, statusCheckRollup: checks.length > 0 ? { contexts: connection(checks) } : null };
    const comments = (matches) => pull.comments.filter(matches).map((comment) => commentNode(comment, url));
    return {
      ...pull,
      id: `PR_${pull.number}`,
      url,
      author: user(pull.author),
      closed: pull.state !== 'OPEN',
      headRefOid: oid,
      headRepositoryOwner: user(pull.headOwner),
      headRepository: { id: `R_${pull.headOwner}`, name, nameWithOwner: `${pull.headOwner}/${name}` },
      isCrossRepository: pull.headOwner !== owner,
      maintainerCanModify: true,
      mergeStateStatus: pull.mergeable === 'CONFLICTING' ? 'DIRTY' : 'CLEAN',
      commits: ({ last = 100 }) =>
        connection(pull.history.slice(-last).map((each) => ({ commit: each === oid ? commit : { oid: each } }))),
      comments: connection(comments(({ path, state: verdict }) => !path && !verdict)),
      reviews: connection(comments(({ state: verdict }) => verdict)),
      reviewThreads: connection(
        comments(({ path }) => path).map((comment) => ({ ...comment, comments: connection([comment]) })),
      ),
    };
  }

  const repository = {
    id: `R_${owner}`,
    name,
    nameWithOwner: `${owner}/${name}`,
    owner: user(owner),
    url: repoUrl,
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    mergeCommitAllowed: true,
    squashMergeAllowed: true,
    rebaseMergeAllowed: false,
    viewerDefaultMergeMethod: 'SQUASH',
    pullRequest({ number }) {
      if (!pulls[number - 1]) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
      return pullNode(pulls[number - 1]);
    },
    pullRequests: ({ headRefName, states }) =>
      connection(
        pulls
          .filter(
            (pull) => (!headRefName || pull.headRefName === headRefName) && (states?.includes(pull.state) ?? true),
          )
          .map(pullNode)
          .reverse(),
      ),
  };
  const byId = (id: string) => pulls[Number(id.slice('PR_'.length)) - 1];
  return {
    viewer: user(VIEWER),
    repository,
    node: ({ id }) => pullNode(byId(id)),
    __type: { fields: [] },
    createPullRequest: ({ input: { title, body, draft, baseRefName, headRefName } }) => ({
      pullRequest: pullNode(state.open({ title, body, isDraft: !!draft, baseRefName, headRefName })),
    }),
    mergePullRequest({ input: { pullRequestId, mergeMethod, expectedHeadOid } }) {
      const pull = byId(pullRequestId);
      if (expectedHeadOid && expectedHeadOid !== state.headOf(pull)) throw new Error('Head branch was modified.');
      state.merge(pull, mergeMethod);
      return {};
    },
  };
}
