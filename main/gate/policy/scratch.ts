// Which paths are scratch files: those in a temporary folder that are not someone's sockets, home or work.
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { isWithin, realPathOrSelf } from '../../common/paths.ts';
import type { Environment } from '../../process/run-program.ts';

const USUAL_FOLDER = /^(\/private)?(\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)(?=\/|$)/;
/** Entries through which running programs are reached, or which hold their credentials. */
const IN_USE = /^(\.|ssh-|tmux-|screen-|gpg-|krb5cc|systemd-|snap[.-]|com\.apple\.|gatehouse-|vscode-)|\.sock(et)?$/;

export class TemporaryFolders {
  readonly #named: string[];
  readonly #kept: string[];

  /** Whatever holds one of the `kept` folders, or lies in one, is no scratch file. */
  constructor(env: Environment, kept: string[]) {
    const [home = ''] = kept;
    const named = [env.TMPDIR, env.TEMP, env.TMP].flatMap((path) =>
      path && isAbsolute(path) ? realPathOrSelf(path) : [],
    );
    this.#named = named.filter((path) => !isWithin(path, home));
    this.#kept = kept;
  }

  /** The temporary folder that holds a scratch file. The folder itself is none. */
  folderOf(real: string): string | undefined {
    const folder = this.#named.find((each) => isWithin(each, real)) ?? USUAL_FOLDER.exec(real)?.[0];
    const [entry] = folder ? relative(folder, real).split(sep) : [];
    if (!folder || !entry || IN_USE.test(entry)) return undefined;
    return this.#kept.some((path) => isWithin(`${folder}${sep}${entry}`, path)) ? undefined : folder;
  }

  isFolder(real: string): boolean {
    return this.#named.includes(real) || USUAL_FOLDER.exec(real)?.[0] === real;
  }

  /** True for an entry of a temporary folder itself, where other programs keep theirs too. */
  isEntry(real: string): boolean {
    return this.folderOf(real) === dirname(real);
  }
}
