// Commands see the scratch folder as /tmp, but an agent's file tools run outside. For each name in /tmp that a call
// uses, a link of that name leads to the scratch folder until the session stops, so that both mean the same file.
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isWithin, realPathOrSelf } from '../common/paths.ts';
import { exists } from './boundary.ts';

export const TEMP = '/tmp';

/** Other programs trust what they find under these names, or load code from there. */
const RESERVED =
  /^(\.|(node|v8)-compile-cache|(claude|codex|opencode|gatehouse|tmux|ssh|tsx|bunx|pytest-of|vscode|nvim|emacs|go-build|systemd)\b|jest|hsperfdata_|metro-|babel-|torchinductor_)/;

/** The paths under /tmp that a command's text names. */
export const tempPathsIn = (command: string): string[] =>
  command.match(/(?<![\w./-])\/tmp\/[^\s'"`;&|<>()$*?]+/g) ?? [];

export function targetOf(link: string): string | undefined {
  try {
    return readlinkSync(link);
  } catch {
    return undefined;
  }
}

/** Removes the links that lead into a folder. */
export function removeTempLinks(folder: string): void {
  if (process.platform !== 'linux') return;
  for (const entry of readdirSync(TEMP, { withFileTypes: true })) {
    const target = entry.isSymbolicLink() ? targetOf(join(TEMP, entry.name)) : undefined;
    if (target?.startsWith(`${folder}/`)) rmSync(join(TEMP, entry.name), { force: true });
  }
}

/** The links of all sessions. Where two use one name, it goes to the later, once the earlier one's call has ended. */
export class TempLinks {
  readonly #storage: string;
  readonly #inUse = new Map<object, string[]>();

  constructor(storage: string) {
    this.#storage = storage;
  }

  /** `writes` makes the folder that a new file needs. The returned function says that the call has ended. */
  link(paths: string[], scratch: string, writes = false): () => void {
    const call = {};
    const linked =
      process.platform === 'linux' ? paths.flatMap((path) => this.#link(resolve(path), scratch, writes)) : [];
    this.#inUse.set(call, linked);
    return () => this.#inUse.delete(call);
  }

  #link(path: string, scratch: string, writes: boolean): string[] {
    const name = path.startsWith(`${TEMP}/`) ? path.split('/')[2] : undefined;
    if (!name || RESERVED.test(name)) return [];
    const link = join(TEMP, name);
    const target = join(scratch, name);
    const present = targetOf(link);
    try {
      if (present !== target) {
        const free = present !== undefined && isWithin(realPathOrSelf(this.#storage), present) && !this.#isInUse(link);
        if ((exists(link) && !free) || (!writes && !exists(target))) return [];
        rmSync(link, { force: true });
        symlinkSync(target, link);
      }
      if (writes && dirname(path) !== TEMP && !exists(target)) mkdirSync(target);
      return [link];
    } catch {
      // Without the link the path lies outside the boundary, and the gate asks.
      return [];
    }
  }

  #isInUse(link: string): boolean {
    return [...this.#inUse.values()].some((links) => links.includes(link));
  }
}
