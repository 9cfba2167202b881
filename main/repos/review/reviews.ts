import type { Checkpoint, Comparison, FileDiff } from '../../../shared/changes.ts';
import { plural } from '../../../shared/text.ts';
import type { Store } from '../../store/store.ts';
import { baseOf, forkPoint } from '../base-branch.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import { forShowing, rawChanges } from '../checkpoints/comparison.ts';
import { shownPath } from '../checkpoints/raw-path.ts';
import type { Place, SessionCheckout } from '../checkpoints/tracks.ts';
import type { Git } from '../git.ts';
import { arrivedFiles } from './arrived-files.ts';
import { type ComparedFile, diffFile } from './file-diff.ts';
import { planRevert, type Revert } from './reverts.ts';
import { uncommittedTree } from './uncommitted-tree.ts';

const UNTRUSTED = "The repository's git filters are not trusted yet, so files that use them may show wrongly.";

interface Dependencies {
  git: Git;
  store: Store;
  checkpoints: Checkpoints;
  /** The base that was chosen for a folder, if one was. */
  recordedBase: (folder: string) => string | undefined;
}

type Drawn = Omit<Comparison, 'view'>;

/** The views of Changes, and what the person can do in them. */
export class Reviews {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Without a `view`: this session's changes or, if it has none, the uncommitted ones. */
  changes(place: Place, view?: string): Promise<Comparison> {
    return this.#deps.checkpoints.tracks.inGit(place, async (checkout) => {
      if (view === 'uncommitted' || view === 'branch') return { view, ...(await this.#ofGit(checkout, place, view)) };
      const all = await this.#deps.store.tables.checkpoints.of(place.id);
      const index = all.findIndex(({ id }) => id === view);
      const turn = all[index];
      if (turn)
        return { view: turn.id, ...(await this.#between(checkout, turn.before, turn.after ?? all[index + 1]?.before)) };
      const session = await this.#ofSession(
        checkout,
        all.find(({ elsewhere }) => !elsewhere),
      );
      const uncommitted =
        view || session.files.length > 0 ? undefined : await this.#ofGit(checkout, place, 'uncommitted');
      return uncommitted?.files.length ? { view: 'uncommitted', ...uncommitted } : { view: 'session', ...session };
    });
  }

  diff(place: Place, file: ComparedFile): Promise<FileDiff> {
    return this.#deps.checkpoints.tracks.reading(place, (checkout) => diffFile(checkout, file));
  }

  text(place: Place, { to, path }: ComparedFile): Promise<string> {
    return this.#deps.checkpoints.tracks.reading(place, async ({ store }) =>
      shownPath(await store.run(['cat-file', 'blob', `${to}:${path}`])),
    );
  }

  /** It becomes a checkpoint, so it can be undone. */
  revert(place: Place, revert: Revert): Promise<void> {
    const { git, checkpoints } = this.#deps;
    const undone = { kind: 'restore', label: revert.path, reverted: revert.hunk ? 'hunk' : 'file' } as const;
    return checkpoints.restores.apply(place, { undone, reach: 'part' }, (checkout) =>
      planRevert(git, checkout, revert),
    );
  }

  /** Without `to`, up to now. */
  async #between({ store, tree, repository }: SessionCheckout, from?: string, to?: string): Promise<Drawn> {
    to ??= repository.shown(await tree.take());
    const range = { from: from ?? to, to };
    return { ...range, files: (await rawChanges(store, tree.top, range)).map(forShowing) };
  }

  async #ofSession(checkout: SessionCheckout, first?: Checkpoint): Promise<Drawn> {
    const [all, arrived] = await Promise.all([
      this.#between(checkout, first?.before),
      first && arrivedFiles(this.#deps.git, checkout.tree.top, first),
    ]);
    const foreign = new Set([...(arrived ?? [])].map(shownPath));
    const files = all.files.filter(({ path }) => !foreign.has(path));
    const leftOut = all.files.length - files.length;
    const note =
      leftOut > 0 ? `Left out: ${plural(leftOut, 'file')} that came with a merge, a pull or a switch.` : undefined;
    return { ...all, files, note };
  }

  async #ofGit(
    { store, tree: { top }, repository }: SessionCheckout,
    { folder }: Place,
    view: 'uncommitted' | 'branch',
  ): Promise<Drawn> {
    const { git, recordedBase } = this.#deps;
    const [{ base: head, tree }, { question }, base] = await Promise.all([
      uncommittedTree(git, top, repository.objects),
      git.filters(top),
      view === 'branch' ? baseOf(git, top, recordedBase(folder)) : undefined,
    ]);
    const fork = base && (await git.commitOf(top, 'HEAD')) && (await forkPoint(git, top, base));
    const range = { from: fork || head, to: repository.shown(tree), converted: true };
    const against = fork
      ? `Against ${base.name}, with what is not committed yet.`
      : 'There is no base branch to compare with.';
    const note = [view === 'branch' && against, question && UNTRUSTED].filter(Boolean).join(' ') || undefined;
    return { ...range, note, files: (await rawChanges(store, top, range)).map(forShowing) };
  }
}
