// Which paths are scratch files: those in a temporary folder that are not someone's sockets, home or work.
import { realPathOrSelf } from '../../common/paths.ts';
import type { Environment } from '../../process/run-program.ts';
import type { DiskPaths } from './disk-paths.ts';

const USUAL_FOLDER = /^(\/private)?(\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)(?=\/|$)/;
/** Entries through which running programs are reached, or which hold their credentials. */
const IN_USE = /^(\.|ssh-|tmux-|screen-|gpg-|krb5cc|systemd-|snap[.-]|com\.apple\.|gatehouse-|vscode-)|\.sock(et)?$/;

export class TemporaryFolders {
  readonly #named: string[];
  readonly #kept: string[];
  readonly #paths: DiskPaths;

  /** Whatever holds one of the `kept` folders, or lies in one, is no scratch file. */
  constructor(env: Environment, kept: string[], paths: DiskPaths) {
    this.#paths = paths;
    const [home = ''] = kept;
    const named = [env.TMPDIR, env.TEMP, env.TMP].flatMap((path) =>
      path && paths.path.isAbsolute(path) ? realPathOrSelf(path) : [],
    );
    this.#named = named.filter((path) => !paths.isWithin(path, home));
    this.#kept = kept;
  }

  /** The temporary folder that holds a scratch file. The folder itself is none. */
  folderOf(real: string): string | undefined {
    const paths = this.#paths;
    const folder = this.#named.find((each) => paths.isWithin(each, real)) ?? USUAL_FOLDER.exec(real)?.[0];
    const [entry] = folder ? paths.route(folder, real).split('/') : [];
    if (!folder || !entry || IN_USE.test(entry)) return undefined;
    return this.#kept.some((path) => paths.isWithin(paths.path.join(folder, entry), path)) ? undefined : folder;
  }

  isFolder(real: string): boolean {
    return this.#named.includes(real) || USUAL_FOLDER.exec(real)?.[0] === real;
  }

  /** True for an entry of a temporary folder itself, where other programs keep theirs too. */
  isEntry(real: string): boolean {
    return this.folderOf(real) === this.#paths.path.dirname(real);
  }
}
