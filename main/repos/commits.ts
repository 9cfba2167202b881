import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CommitOutcome, CommitPart, CommitPreview } from '../../shared/changes.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { someOf } from '../../shared/text.ts';
import { kindOfPath } from '../common/paths.ts';
import { keepOnlyPart } from './commit-part.ts';
import { changedSince, type Position, positionOf, prepareIndex, previewCommit, type Shown } from './commit-preview.ts';
import { asFailure, type Checkout, type Config, detailOf, type Git, outputOf } from './git.ts';
import { type Change, changesBetween, IndexFile, isSame } from './index-file.ts';
import type { OperationKind, Operations } from './operations.ts';
import { removeStaleLocks } from './stale-locks.ts';

/** A collection that the commit started would read the prepared index, and miss what only the person's own holds. */
const NO_COLLECTION: Config = [
  ['maintenance.auto', 'false'],
  ['gc.auto', '0'],
];

interface CommitIntent {
  checkout: Checkout;
  position: Position;
  /** Listed, and not ticked. */
  leftOut: string[];
  /** The index that is committed. The lock on the person's index holds this path, which shows whose lock it is. */
  prepared: string;
  startedAt: number;
}

export interface CommitRequest {
  message: string;
  /** The preview's. */
  fingerprint: string;
  paths: string[];
  /** Of this one among `paths`, only a hunk is committed. */
  part?: CommitPart;
}

const lockOf = ({ checkout }: CommitIntent): string => join(checkout.own, 'index.lock');

const holdsLock = async (intent: CommitIntent): Promise<boolean> =>
  (await readFile(lockOf(intent), 'utf8').catch(() => '')) === intent.prepared;

/** As git does, so that nobody stages or commits between our look at the index and our change to it. */
async function lock(intent: CommitIntent): Promise<void> {
  await writeFile(lockOf(intent), intent.prepared, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
    throw new ProblemError({
      message: 'Another git command is at work in this folder, so nothing was committed.',
      hint: `Try again when it has finished. If there is none, delete \`${lockOf(intent)}\`.`,
    });
  });
}

async function cleanUp(intent: CommitIntent): Promise<void> {
  for (const file of [intent.prepared, `${intent.prepared}.lock`]) await rm(file, { force: true });
  if (await holdsLock(intent)) await rm(lockOf(intent));
}

function hookWarnings(id: string, expected: Change[], actual: Change[]): Problem[] {
  const unmet = new Map(expected.map(({ path, to }) => [path, to]));
  const altered = actual.filter(({ path, to }) => !isSame(to, unmet.get(path))).map(({ path }) => path);
  for (const { path } of actual) unmet.delete(path);
  const paths = [...altered, ...unmet.keys()];
  if (paths.length === 0) return [];
  return [{ message: `A hook changed what ${id} holds: ${someOf(paths)}`, hint: `See it with \`git show ${id}\`.` }];
}

/** Commits an index that is prepared beside the person's own, which changes only once the commit exists. */
export class Commits {
  readonly #git: Git;
  readonly #operations: Operations;
  /** The latest preview of each folder. */
  readonly #shown = new Map<string, Shown>();

  readonly kind: OperationKind<CommitIntent> = {
    name: 'commit',
    describe: ({ checkout }) => `the commit in ${checkout.top}`,
    recover: (intent) => this.#recover(intent),
  };

  constructor(git: Git, operations: Operations) {
    this.#git = git;
    this.#operations = operations;
  }

  async preview(folder: string): Promise<CommitPreview> {
    await this.#operations.recovered();
    const [checkout] = await Promise.all([this.#git.checkout(folder), this.#git.requireFilters(folder)]);
    const shown = await previewCommit(this.#git, checkout);
    this.#shown.set(folder, shown);
    return shown.preview;
  }

  /** Commits these files of the preview, as they were then, and nothing else that may be staged. */
  async commit(folder: string, { message, fingerprint, paths, part }: CommitRequest): Promise<CommitOutcome> {
    const shown = this.#shown.get(folder);
    if (shown?.preview.fingerprint !== fingerprint) throw changedSince('The files have');
    const { position } = shown;
    const chosen = new Set(paths);
    const leftOut = shown.changes.map(({ path }) => path).filter((path) => !chosen.has(path));
    if (leftOut.length + chosen.size > shown.changes.length) throw changedSince('The files have');
    if (chosen.size === 0 && !position.merging) throw new ProblemError({ message: 'There is nothing to commit.' });
    if (position.merging && (leftOut.length > 0 || part))
      throw new ProblemError({
        message: 'This commit concludes a merge, so it cannot leave files out.',
        hint: 'Tick them all, or commit from a terminal.',
      });

    const [checkout] = await Promise.all([this.#git.checkout(folder), this.#git.requireFilters(folder)]);
    const prepared = join(checkout.own, `gatehouse-index-${randomUUID()}`);
    const intent = { checkout, position, leftOut, prepared, startedAt: Date.now() };
    const outcome = await this.#operations.run(this.kind, intent, async (_, mark) => {
      const git = this.#git.with(mark);
      try {
        await lock(intent);
        const [now, index] = await Promise.all([
          positionOf(git, checkout.top),
          IndexFile.copy(git, checkout, prepared),
        ]);
        if (!isDeepStrictEqual(now, position)) throw changedSince('The branch has');
        const { changes, keepsStaged } = await prepareIndex(git, checkout.top, index, shown, chosen);
        const expected = part ? await keepOnlyPart(git, checkout.top, index, changes, part) : changes;
        return await this.#commitPrepared(git, intent, message, expected, keepsStaged && !part);
      } finally {
        await cleanUp(intent);
      }
    });
    this.#shown.delete(folder);
    return outcome;
  }

  /** `expected` is what the prepared index changes. With `keepsStaged`, that index can become the person's. */
  async #commitPrepared(
    marked: Git,
    intent: CommitIntent,
    message: string,
    expected: Change[],
    keepsStaged: boolean,
  ): Promise<CommitOutcome> {
    const git = this.#git;
    const { checkout, position, prepared } = intent;
    const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-'];
    const result = await marked
      .asUser(checkout.top, args, { input: message, env: { GIT_INDEX_FILE: prepared } }, NO_COLLECTION)
      .catch(asFailure);
    if (result.code === null) await this.#removeStaleLocks(intent);
    // git can fail after it has committed, as when a post-commit hook outlasts its time.
    const made = await this.#madeCommit(intent);
    if (!made)
      throw new ProblemError({
        message: 'Nothing was committed.',
        hint: "git's reason is below. Your message is kept.",
        detail: detailOf(result),
      });
    const [actual, id = made] = await Promise.all([
      changesBetween(git, checkout.top, position.base, made),
      git.value(checkout.top, ['rev-parse', '--short', made]),
    ]);
    const refusal = await this.#takeBackIfWidened(intent, made, actual);
    if (refusal) throw new ProblemError(refusal);
    const warnings = hookWarnings(id, expected, actual);
    try {
      if (keepsStaged && result.code === 0) await rename(prepared, join(checkout.own, 'index'));
      else await this.#catchUpIndex(intent, made, actual);
    } catch (error) {
      const message = `${id} was committed, but the index still shows the files as they were before.`;
      warnings.push({ message, hint: 'Run `git reset`, which changes no file.', detail: messageOf(error) });
    }
    if (result.code !== 0)
      warnings.push({ message: `${id} was committed, but git did not finish.`, detail: detailOf(result) });
    await this.#operations.keepIfQuitting(warnings);
    return { id, warnings };
  }

  /** HEAD, if it has moved on from where the commit began. */
  async #madeCommit({ checkout: { top }, position: { head, branch } }: CommitIntent): Promise<string | undefined> {
    const [now, onBranch] = await Promise.all([this.#git.commitOf(top, 'HEAD'), this.#git.branch(top)]);
    if (!now || now === head || onBranch !== branch) return undefined;
    return !head || (await this.#git.isAncestor(top, head, now)) ? now : undefined;
  }

  /** A hook that runs `git add .` would commit what the person has left out, which may be a secret. */
  async #takeBackIfWidened(intent: CommitIntent, made: string, actual: Change[]): Promise<Problem | undefined> {
    const { checkout, position } = intent;
    const leftOut = new Set(intent.leftOut);
    const added = actual.map(({ path }) => path).filter((path) => leftOut.has(path));
    if (added.length === 0) return undefined;
    const back = position.head ? ['HEAD', position.head, made] : ['-d', 'HEAD', made];
    outputOf(await this.#git.exec(checkout.top, ['update-ref', '-m', 'Take back a commit', ...back]));
    return {
      message: `A hook added ${someOf(added)}, which you had left out, so the commit was taken back.`,
      hint: 'Tick it too, ignore it, or change the hook.',
    };
  }

  /** Brings the committed paths in the person's index up to the commit, and leaves the rest as it is staged. */
  async #catchUpIndex({ checkout, prepared }: CommitIntent, made: string, actual: Change[]): Promise<void> {
    for (const file of [prepared, `${prepared}.lock`]) await rm(file, { force: true });
    const index = await IndexFile.copy(this.#git, checkout, prepared);
    const committed = new Set(actual.map(({ path }) => path));
    const behind = (await index.changesSince(made)).filter(({ path }) => committed.has(path));
    if (behind.length === 0) return;
    await index.revert(behind);
    // This only saves later commands from reading the files again.
    const options = { env: { GIT_INDEX_FILE: prepared }, asked: true };
    await this.#git.run(checkout.top, ['update-index', '-q', '--refresh'], options).catch(() => undefined);
    await rename(prepared, join(checkout.own, 'index'));
  }

  async #removeStaleLocks(intent: CommitIntent): Promise<void> {
    const { checkout, position, startedAt } = intent;
    const held = (await holdsLock(intent)) ? lockOf(intent) : undefined;
    await removeStaleLocks(checkout, { branch: position.branch, since: startedAt, held });
  }

  async #recover(intent: CommitIntent): Promise<Problem | undefined> {
    const { top } = intent.checkout;
    if ((await kindOfPath(top)) === 'missing') return undefined;
    const ended = `Gatehouse ended during a commit in ${top}.`;
    try {
      await this.#removeStaleLocks(intent);
      const held = await holdsLock(intent);
      const made = await this.#madeCommit(intent);
      if (!made) return { message: `${ended} Nothing was committed.`, hint: 'Commit again when you are ready.' };
      const latest = await this.#git.value(top, ['log', '-1', '--format=%h %s', made, '--']);
      // Without the lock, someone else may have made that commit, or staged something since.
      if (!held)
        return {
          message: `${ended} The latest commit there is ${latest}`,
          hint: 'If `git status` shows its changes reversed and staged, run `git reset`.',
        };
      const actual = await changesBetween(this.#git, top, intent.position.base, made);
      const refusal = await this.#takeBackIfWidened(intent, made, actual);
      if (refusal) return { ...refusal, message: `${ended} ${refusal.message}` };
      await this.#catchUpIndex(intent, made, actual);
      return { message: `${ended} It was committed: ${latest}`, hint: 'A post-commit hook may not have finished.' };
    } finally {
      await cleanUp(intent);
    }
  }
}
