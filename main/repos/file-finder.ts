import type { Clock } from '../common/clock.ts';
import type { Git } from './git.ts';

const FRESH_MS = 5000;
const MOST_OFFERED = 8;

/** Lower is better: the name starts with it, the name holds it, the path holds it, the path holds its letters in order. */
function rankOf(path: string, query: string): number | undefined {
  const inName = path.slice(path.lastIndexOf('/') + 1).indexOf(query);
  if (inName >= 0) return Math.min(inName, 1);
  if (path.includes(query)) return 2;
  let at = -1;
  return [...query].every((letter) => (at = path.indexOf(letter, at + 1)) >= 0) ? 3 : undefined;
}

/** Completes `@` in the composer. */
export class FileFinder {
  readonly #git: Git;
  readonly #clock: Clock;
  #listing?: { folder: string; paths: Promise<string[] | undefined> };

  constructor(git: Git, clock: Clock) {
    this.#git = git;
    this.#clock = clock;
  }

  async find(folder: string, typed: string): Promise<string[]> {
    if (this.#listing?.folder !== folder) {
      this.#listing = {
        folder,
        paths: this.#git.list(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
      };
      this.#clock.after(FRESH_MS, () => (this.#listing = undefined));
    }
    const query = typed.toLowerCase();
    const ranked: { path: string; score: number }[] = [];
    for (const path of new Set(await this.#listing.paths)) {
      const rank = rankOf(path.toLowerCase(), query);
      if (rank !== undefined) ranked.push({ path, score: rank * 10_000 + path.length });
    }
    return ranked
      .sort((a, b) => a.score - b.score)
      .slice(0, MOST_OFFERED)
      .map(({ path }) => path);
  }
}
