import { createHash, randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import type { ChangedFile, Checkpoint, Reach, RestoredFile, RestorePreview } from '../../../shared/changes.ts';
import { type Problem, ProblemError } from '../../../shared/problem.ts';
import { plural, someOf } from '../../../shared/text.ts';
import { forEachYielding } from '../../common/batches.ts';
import type { Clock } from '../../common/clock.ts';
import { withForwardSlashes } from '../../common/paths.ts';
import type { Store } from '../../store/store.ts';
import type { Git } from '../git.ts';
import type { OperationKind, Operations } from '../operations.ts';
import { rawChanges } from './comparison.ts';
import { Disk, rawPath, shownPath } from './raw-path.ts';
import { blockObstructed, type Plan, planRestore, type Step } from './restore-plan.ts';
import { amendSnapshot } from './snapshot.ts';
import type { Place, Tracks, SessionCheckout } from './tracks.ts';
import { type Failure, removePartials, writeFiles } from './write-files.ts';

const MOST_NAMED = 10;

export interface RestoreRequest {
  checkpointId: string;
  reach: Reach;
}

/** What a restore did, for telling the person and the agents. */
export interface Restored {
  place: Place;
  undone: Pick<Checkpoint, 'kind' | 'label' | 'reverted'>;
  /** With `part`, `undone` names what was reverted, and is no earlier checkpoint. */
  reach: Reach | 'part';
  files: Pick<ChangedFile, 'path' | 'change'>[];
}

interface Intent extends Omit<Restored, 'files'> {
  restoreId: string;
}

interface Dependencies {
  git: Git;
  store: Store;
  clock: Clock;
  tracks: Tracks;
  operations: Operations;
  save: (sessionId: string, checkpoint: Checkpoint) => Promise<unknown>;
  onRestored: (restored: Restored) => Promise<void>;
}

function filesOf(steps: Step[]): RestoredFile[] {
  const moved = new Set(steps.map(({ movedFrom }) => movedFrom));
  return steps
    .filter(({ path }) => !moved.has(path))
    .map(({ path, was, becomes, status, note, movedFrom }) => {
      const change = !becomes ? 'deleted' : was ? 'modified' : movedFrom ? 'renamed' : 'added';
      return { path: shownPath(path), oldPath: movedFrom && shownPath(movedFrom), change, status, note };
    });
}

async function fingerprintOf(steps: Step[]): Promise<string> {
  const hash = createHash('sha256');
  await forEachYielding(steps, (step) => hash.update(JSON.stringify(step)));
  return hash.digest('hex');
}

function problemOfFailures(failures: Failure[]): Problem {
  return {
    message: `${plural(failures.length, 'file')} could not be restored. The others were.`,
    hint: 'Mend the cause, then undo again.',
    detail: failures
      .slice(0, MOST_NAMED)
      .map(({ step, reason }) => `${shownPath(step.path)}: ${reason}`)
      .join('\n'),
  };
}

/** Undo and redo. A restore is a checkpoint too, stored with both of its states before any file changes. */
export class Restores {
  readonly operation: OperationKind<Intent> = {
    name: 'restore',
    describe: ({ place }) => `the undo in ${place.folder}`,
    recover: (intent) => this.#finish(intent),
  };
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  preview(place: Place, request: RestoreRequest): Promise<RestorePreview> {
    return this.#deps.tracks.inGit(place, async (checkout) => {
      const { undone, from, plan } = await this.#plan(checkout, place, request);
      const branch = await this.#deps.git.branch(place.folder);
      const now = checkout.repository.shown(plan.now.id);
      return {
        files: filesOf(plan.steps),
        fingerprint: await fingerprintOf(plan.steps),
        later: { from: from ?? now, to: now },
        formerBranch: undone.branch === branch ? undefined : undone.branch,
      };
    });
  }

  /** Restores exactly `paths`, if the preview with that fingerprint still holds. */
  async restore(place: Place, request: RestoreRequest & { seen: string; paths: string[] }): Promise<void> {
    const { kind, label } = await this.#find(place, request.checkpointId);
    await this.apply(place, { undone: { kind, label }, reach: request.reach }, async (checkout) =>
      this.#chosen(checkout, (await this.#plan(checkout, place, request)).plan, request),
    );
  }

  /** Takes every step of a plan. */
  async apply(
    place: Place,
    what: Pick<Restored, 'undone' | 'reach'>,
    planned: (checkout: SessionCheckout) => Promise<Plan>,
  ): Promise<void> {
    const { tracks, operations, clock, save, onRestored } = this.#deps;
    const { id, folder } = place;
    const { label, reverted } = what.undone;
    const intent = { ...what, place: { id, folder }, restoreId: randomUUID() };
    await operations.run(this.operation, intent, () =>
      tracks.inGit(place, async (checkout) => {
        const plan = await planned(checkout);
        const record = async (steps: Step[]): Promise<unknown> =>
          save(id, {
            id: intent.restoreId,
            kind: 'restore',
            label,
            reverted,
            at: clock.now(),
            store: checkout.repository.key,
            before: plan.now.id,
            after: await amendSnapshot(checkout.store, plan.now, steps),
            files: filesOf(steps).length,
          });
        await record(plan.steps);
        const failures = await this.#write(checkout, place, plan).catch(async (error) => {
          await record([]);
          throw error;
        });
        const failed = new Set(failures.map(({ step }) => step));
        const done = plan.steps.filter((step) => !failed.has(step));
        if (failures.length > 0) await record(done);
        await onRestored({ ...intent, files: filesOf(done) });
        if (failures.length > 0) throw new ProblemError(problemOfFailures(failures));
        return plan;
      }),
    );
  }

  async #plan(
    checkout: SessionCheckout,
    place: Place,
    { checkpointId, reach }: RestoreRequest,
  ): Promise<{ undone: Checkpoint; from?: string; plan: Plan }> {
    const all = await this.#deps.store.tables.checkpoints.of(place.id);
    const undone = await this.#find(place, checkpointId);
    const next = all.slice(all.findIndex(({ id }) => id === checkpointId) + 1).find(({ elsewhere }) => !elsewhere);
    const from = reach === 'turn' ? (undone.after ?? next?.before) : undefined;
    const { store } = checkout;
    for (const id of [undone.before, from ?? []].flat())
      if ((await store.exec(['rev-list', '--objects', '--quiet', '--filter=blob:none', id])).code !== 0)
        throw new ProblemError({
          message: 'git has since discarded some of what this checkpoint needs.',
          hint: 'Choose a later one.',
        });
    const byOthers = from && undone.byOthers ? await store.list(['cat-file', 'blob', undone.byOthers]) : [];
    const exact = undone.kind === 'restore' && undone.store !== undefined && from !== undefined;
    return { undone, from, plan: await planRestore(checkout, { from, to: undone.before, exact, byOthers }) };
  }

  async #chosen(
    { tree }: SessionCheckout,
    plan: Plan,
    { seen, paths }: { seen: string; paths: string[] },
  ): Promise<Plan> {
    if ((await fingerprintOf(plan.steps)) !== seen)
      throw new ProblemError({
        message: 'The files have changed since you looked, so nothing was restored.',
        hint: 'Check the new list.',
      });
    const wanted = new Set(paths);
    const isWanted = ({ path }: Step): boolean => wanted.has(shownPath(path));
    const moved = new Set(plan.steps.filter(isWanted).map(({ movedFrom }) => movedFrom));
    const steps = plan.steps.filter((step) => isWanted(step) || moved.has(step.path));
    if (steps.length === 0) throw new ProblemError({ message: 'No file is chosen.', hint: 'Tick at least one.' });
    await blockObstructed(new Disk(tree.top), steps);
    const blocked = steps.find(({ status }) => status === 'blocked');
    if (blocked)
      throw new ProblemError({
        message: `Nothing was restored, because ${shownPath(blocked.path)} cannot be. ${blocked.note}`,
        hint: 'Leave it out, or tick what is in its way.',
      });
    return { ...plan, steps };
  }

  #write(checkout: SessionCheckout, { folder }: Place, plan: Plan): Promise<Failure[]> {
    return writeFiles(checkout, plan, rawPath(withForwardSlashes(relative(checkout.tree.top, folder))));
  }

  /** Writes the files that a killed restore had not reached, and that nobody has changed since. */
  async #finish({ restoreId, ...intent }: Intent): Promise<Problem | undefined> {
    const { place } = intent;
    const all = await this.#deps.store.tables.checkpoints.of(place.id);
    const { before: from, after: to } = all.find(({ id }) => id === restoreId) ?? {};
    if (!from || !to) return undefined;
    return this.#deps.tracks.inGit(place, async (checkout) => {
      const { store, tree } = checkout;
      const changes = await rawChanges(store, tree.top, { from, to }, ['--no-renames']);
      await removePartials(
        tree.top,
        changes.map(({ path }) => path),
      );
      const plan = await planRestore(checkout, { from, to, exact: true });
      const steps = plan.steps.filter(({ status }) => status === 'clean');
      const failed = (await this.#write(checkout, place, { ...plan, steps })).map(({ step }) => step.path);
      const left = new Set([
        ...failed,
        ...plan.steps.filter(({ status }) => status !== 'clean').map(({ path }) => path),
      ]);
      const files = changes
        .filter(({ path }) => !left.has(path))
        .map(({ path, change }) => ({ path: shownPath(path), change }));
      await this.#deps.onRestored({ ...intent, files });
      const names = someOf([...left].map(shownPath));
      return {
        message: `Gatehouse ended in the middle of an undo in ${place.folder}, and has now finished it.`,
        hint: `${names && `These have changed since, and were left alone: ${names}. `}Redo, in Changes, takes it back.`,
      };
    });
  }

  async #find({ id: sessionId }: Place, id: string): Promise<Checkpoint> {
    const found = (await this.#deps.store.tables.checkpoints.of(sessionId)).find((each) => each.id === id);
    if (!found) throw new ProblemError({ message: 'That checkpoint does not exist.', hint: 'Choose one in Changes.' });
    if (found.elsewhere)
      throw new ProblemError({
        message: `That was done in ${found.elsewhere}, which this session has left.`,
        hint: 'It can be undone once the agent is back there.',
      });
    return found;
  }
}
