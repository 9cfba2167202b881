import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { ProblemError } from '../../../shared/problem.ts';
import type { Check, MergeMethod, PullRequest } from '../../../shared/ship.ts';
import { ProcessTree } from '../../process/process-tree.ts';
import type { Gh, GhOptions } from './gh.ts';

const LOG_LINES = 120;
const LOG_CHARS = 12_000;
const UNREAD = { message: 'The pull request could not be read.', hint: "gh's reason is below." };

function addressOf(url: string): { host: string; owner: string; name: string; number: string } {
  const [, host, owner, name, number] = /^https?:\/\/([^/]+)\/([\w.-]+)\/([\w.-]+)\/pull\/(\d+)$/.exec(url) ?? [];
  if (host && owner && name && number) return { host, owner, name, number };
  throw new ProblemError({ message: `${url} is not the address of a pull request.`, lasting: true });
}

/** The lines that lead up to a job's last error. What follows them is the runner tidying up. */
function endOfLog(log: string): string {
  const lines = stripVTControlCharacters(log).trimEnd().split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  const shown = lines.slice(Math.max(0, end - LOG_LINES), end).map((line) => line.replace(/^\W?\d{4}-\S+Z /, ''));
  return shown.join('\n').slice(-LOG_CHARS);
}

/** Pull requests, by their address. That needs no checkout, so they can be read after a worktree has gone. */
export class PullRequests {
  readonly #gh: Gh;
  readonly #mark = `GATEHOUSE_GH_${randomUUID().replaceAll('-', '')}`;
  #reading = 0;

  constructor(gh: Gh) {
    this.#gh = gh;
  }

  /** The address of the latest pull request of the folder's branch, if it has one. */
  async find(folder: string): Promise<string | undefined> {
    try {
      const args = ['pr', 'view', '--json=url'];
      return (await this.#read((how) => this.#gh.json(folder, args, z.object({ url: z.string() }), how))).url;
    } catch (error) {
      if (error instanceof ProblemError && error.problem.detail?.includes('no pull requests found')) return undefined;
      throw error;
    }
  }

  async read(url: string): Promise<PullRequest> {
    const { PULL_QUERY, pullAnswer, pullRequestOf } = await import('./pull-query.ts');
    const { host, owner, name, number } = addressOf(url);
    const fields = [
      '-f',
      `query=${PULL_QUERY}`,
      '-f',
      `owner=${owner}`,
      '-f',
      `name=${name}`,
      '-F',
      `number=${number}`,
    ];
    const args = ['api', 'graphql', `--hostname=${host}`, ...fields];
    return pullRequestOf(await this.#read((how) => this.#gh.json(tmpdir(), args, pullAnswer, how)));
  }

  /** The end of a check's log. Only GitHub Actions has one to give, and not for ever. */
  async log(url: string, check: Check): Promise<string | undefined> {
    const { host, owner, name } = addressOf(url);
    const job = /\/actions\/runs\/\d+\/jobs?\/(\d+)/.exec(check.url ?? '')?.[1];
    if (!job) return undefined;
    const args = ['api', `--hostname=${host}`, `repos/${owner}/${name}/actions/jobs/${job}/logs`];
    return this.#read((how) => this.#gh.run(tmpdir(), args, how)).then(endOfLog, () => undefined);
  }

  /** GitHub refuses if `head` is no longer the last commit. */
  async merge(url: string, method: MergeMethod, head: string): Promise<void> {
    const { host, owner, name, number } = addressOf(url);
    const flags = [`--repo=${host}/${owner}/${name}`, `--${method}`, `--match-head-commit=${head}`];
    await this.#gh.run(tmpdir(), ['pr', 'merge', number, ...flags], {
      failure: { message: `#${number} was not merged.`, hint: "GitHub's reason is below." },
    });
  }

  /** Ends the reads under way, so that a quit need not wait for the network. */
  async abort(): Promise<void> {
    if (this.#reading > 0) await new ProcessTree(this.#mark).end(0);
  }

  async #read<T>(ask: (how: GhOptions) => Promise<T>): Promise<T> {
    this.#reading++;
    return ask({ failure: UNREAD, env: { [this.#mark]: '1' } }).finally(() => this.#reading--);
  }
}
