// A GitHub for one repository: a bare remote on disk, and an API on loopback that the real `gh` talks to.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import which from 'which';
import { commitAll, shellScript } from './git.ts';
import { HOST, schemaRoot, VIEWER } from './github-api.ts';
import { execute } from './graphql.ts';
import { type Machine, writeFiles } from './machine.ts';

const OWNER = 'acme';

/** Makes `repo` a clone of acme/<its name>, and puts a signed-in `gh` on the machine's PATH. */
export async function startGitHub(machine: Machine, repo: string) {
  const { git } = machine;
  const name = basename(repo);
  const root = join(machine.root, 'github');
  const bareOf = (owner: string) => join(root, owner, `${name}.git`);
  const urlOf = (owner: string) => `git@${HOST}:${owner}/${name}.git`;
  const [remote, work] = [bareOf(OWNER), join(root, 'work')];

  // gh must see a GitHub address, so git gets to the folder through a stand-in for ssh.
  const unreachable = `echo "ssh: Could not resolve hostname $1" >&2; exit 255`;
  shellScript(join(root, 'ssh'), `cd ${root}\nif [ -e offline ]; then ${unreachable}; fi\nexec sh -c "$2"`);
  git(repo, 'config', '--global', 'core.sshCommand', join(root, 'ssh'));
  git(repo, 'config', '--global', 'ssh.variant', 'simple');
  git(root, 'clone', '-q', '--bare', repo, remote);
  git(root, 'clone', '-q', remote, work);
  git(repo, 'remote', 'add', 'origin', urlOf(OWNER));
  git(repo, 'fetch', '-q', 'origin');
  git(repo, 'remote', 'set-head', 'origin', 'main');
  git(repo, 'branch', '-q', '--set-upstream-to=origin/main', 'main');

  const pulls = [];
  const logs: string[] = [];
  /** The name of each GraphQL operation, or else the path, in order. */
  const requests: string[] = [];
  let offline = false;

  /** `refs/pull/N/head` follows the branch while the pull request is open. */
  function headOf(pull) {
    const { number, state, headOwner, headRefName, baseRefName } = pull;
    const ref = `refs/pull/${number}/head`;
    if (state === 'OPEN') {
      git(remote, 'fetch', '-q', bareOf(headOwner), `+refs/heads/${headRefName}:${ref}`);
      pull.history = git(remote, 'rev-list', '--reverse', `${baseRefName}..${ref}`).trim().split('\n');
    }
    return pull.history.at(-1);
  }

  function open(fields) {
    const [headRefName, headOwner = OWNER] = fields.headRefName.split(':').reverse();
    const now = new Date().toISOString();
    const usual = { body: '', baseRefName: 'main', author: VIEWER, isDraft: false, mergeable: 'MERGEABLE' };
    const fresh = { number: pulls.length + 1, state: 'OPEN', checks: [], comments: [], createdAt: now, updatedAt: now };
    const pull = { ...usual, ...fields, ...fresh, headRefName, headOwner };
    headOf(pull);
    pulls.push(pull);
    return pull;
  }

  function checkOut(owner: string, branch: string) {
    const exists = git(bareOf(owner), 'branch', '--list', branch) !== '';
    git(work, 'fetch', '-q', bareOf(owner), exists ? branch : 'main');
    git(work, 'checkout', '-q', '--detach', 'FETCH_HEAD');
  }

  function merge(pull, method = 'SQUASH') {
    const head = headOf(pull);
    checkOut(OWNER, pull.baseRefName);
    git(work, 'fetch', '-q', remote, `refs/pull/${pull.number}/head`);
    git(work, 'merge', '-q', '--no-commit', method === 'SQUASH' ? '--squash' : '--no-ff', head);
    git(work, 'commit', '-qm', `${pull.title} (#${pull.number})`);
    git(work, 'push', '-q', remote, `HEAD:refs/heads/${pull.baseRefName}`);
    pull.state = 'MERGED';
  }

  /** Someone else pushes a commit. A new branch starts from main. */
  function push(branch: string, files: Record<string, string>, owner = OWNER) {
    checkOut(owner, branch);
    commitAll(machine, work, files);
    git(work, 'push', '-q', bareOf(owner), `HEAD:refs/heads/${branch}`);
  }

  function answer(path: string, body: string): [status: number, body: string] {
    if (path !== '/graphql') {
      requests.push(path);
      const log = logs[Number(/\/actions\/jobs\/(\d+)\/logs$/.exec(path)?.[1]) - 1];
      return log ? [200, log] : [404, '{"message":"Not Found"}'];
    }
    const { query, variables } = JSON.parse(body);
    requests.push(/(?:query|mutation) (\w+)/.exec(query)?.[1] ?? path);
    try {
      const data = execute(schemaRoot({ owner: OWNER, name, pulls, headOf, open, merge }), query, variables);
      return [200, JSON.stringify({ data })];
    } catch (error) {
      return [200, JSON.stringify({ errors: [{ message: error.message }] })];
    }
  }

  const server = createServer((request, response) => {
    if (offline) return request.socket.destroy();
    void text(request).then((sent) => {
      const [status, body] = answer(new URL(request.url, 'http://stand-in').pathname, sent);
      response
        .writeHead(status, { 'content-type': body.startsWith('{') ? 'application/json' : 'text/plain' })
        .end(body);
    });
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');

  // gh speaks plain HTTP to github.localhost. The stand-in is its proxy for every host, and forwards nothing.
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const variables = `HTTP_PROXY=${proxy} HTTPS_PROXY=${proxy} NO_PROXY= no_proxy= GH_TELEMETRY=0`;
  shellScript(join(machine.bin, 'gh'), `${variables} exec ${which.sync('gh')} "$@"`);
  const hosts = '.config/gh/hosts.yml';
  const account = `user: ${VIEWER}\n  oauth_token: stand-in\n  git_protocol: ssh`;
  writeFiles(machine.home, { [hosts]: `${HOST}:\n  ${account}\n`, '.config/gh/config.yml': 'version: "1"\n' });

  return {
    remote,
    pulls,
    requests,
    push,
    /** Someone else opens a pull request, from a `fork` of their own or from a branch of the repository. */
    openPull({ branch, files, title = `Work on ${branch}`, author = 'sam', fork = false }) {
      const owner = fork ? author : OWNER;
      if (fork && !pulls.some(({ headOwner }) => headOwner === owner))
        git(root, 'clone', '-q', '--bare', remote, bareOf(owner));
      push(branch, files, owner);
      return open({ title, author, headRefName: `${owner}:${branch}` });
    },
    /** Sets a check of the latest commit. Without a `conclusion`, such as `FAILURE`, it is running. */
    check(number: number, check: string, conclusion?: string, log = '') {
      const pull = pulls[number - 1];
      const others = pull.checks.filter((each) => each.name !== check);
      pull.checks = [...others, { name: check, conclusion, commit: headOf(pull), job: logs.push(log) }];
    },
    /** With a `path` and a `line` it is on the diff. With a `state`, such as `APPROVED`, it is a review. */
    comment(number: number, fields: { body: string; author?: string; [more: string]: unknown }) {
      const { comments } = pulls[number - 1];
      const createdAt = new Date().toISOString();
      comments.push({ id: `C_${number}_${comments.length}`, author: 'sam', isResolved: false, createdAt, ...fields });
      return comments.at(-1);
    },
    merge: (number: number, method?: 'SQUASH' | 'MERGE') => merge(pulls[number - 1], method),
    /** For git and for `gh`. */
    setOffline(on: boolean) {
      offline = on;
      if (on) writeFiles(root, { offline: '' });
      else rmSync(join(root, 'offline'), { force: true });
    },
    signOut: () => rmSync(join(machine.home, hosts)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
