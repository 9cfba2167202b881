// How one system spells and compares paths.
import { type PlatformPath, win32 } from 'node:path';
import { isWithin, pathsOn, withForwardSlashes } from '../../common/paths.ts';

/** Each other spelling of a drive or a share, and the usual one. */
const WINDOWS_ROOTS: [RegExp, string][] = [
  // Git Bash's `/c/`, Cygwin's `/cygdrive/c/`, WSL's `/mnt/c/`, Claude Code's `//c/`, and `/C:/` from a URL.
  [/^\/(?:\/|(?:proc\/)?cygdrive\/|mnt\/)?([a-z]):?(?=[/\\]|$)/i, '$1:\\'],
  [/\//g, '\\'],
  [/^\\(?:\\[?.]|\?\?)\\UNC\\/i, '\\\\'],
  [/^\\(?:\\[?.]|\?\?)\\([a-z]:)/i, '$1\\'],
  [/^\\\?\?\\/, '\\\\?\\'],
  [/^\\\\(?:localhost|127\.0\.0\.1)\\([a-z])\$(?=\\|$)/i, '$1:\\'],
];
const DEVICE_OR_ADMIN_SHARE = /^\\\\([?.]\\|[^\\]+\\([a-z]|admin)\$(\\|$))/i;
const SHORT_NAME = /\\[^\\.]{1,6}~\d{1,6}(\.[^\\.]{1,3})?(\\|$)/;
/** macOS shows its data volume here as well as at the root, and resolving links does not tell. */
const DATA_VOLUME = /^\/System\/Volumes\/Data(?=\/)/i;

/** Windows drops the dots and blanks at the end of a name, and what follows a colon is a stream of the same file. */
function plainName(name: string): string {
  const [file = ''] = name.split(':', 1);
  if (/^\.\. *$/.test(file)) return '..';
  let end = file.length;
  while (file[end - 1] === '.' || file[end - 1] === ' ') end--;
  return file.slice(0, end);
}

function windowsPath(cwd: string, named: string): string {
  const text = WINDOWS_ROOTS.reduce((path, [spelling, usual]) => path.replace(spelling, usual), named);
  const { root } = win32.parse(text);
  const route = text.slice(root.length).split('\\').map(plainName).filter(Boolean).join('\\');
  // `D:file` starts in that drive's current folder, which is known only for the drive that the command is on.
  const start = /^.:$/.test(root) && root.toUpperCase() !== cwd.slice(0, 2).toUpperCase() ? `${root}\\` : root;
  return win32.resolve(cwd, start, `.\\${route}`).replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase());
}

export class DiskPaths {
  readonly platform: NodeJS.Platform;
  readonly path: PlatformPath;
  readonly windows: boolean;
  /** True where disks ignore case unless someone has asked for another kind. */
  readonly ignoresCase: boolean;

  constructor(platform: NodeJS.Platform = process.platform) {
    this.platform = platform;
    this.windows = platform === 'win32';
    this.path = pathsOn(platform);
    this.ignoresCase = this.windows || platform === 'darwin';
  }

  /** An absolute path. It keeps its `..` where their meaning depends on the links before them, which is not on Windows. */
  locate(cwd: string, named: string): string {
    if (this.windows) return windowsPath(windowsPath('C:\\', cwd), named);
    return this.usual(named.startsWith('/') ? named : `${cwd}/${named}`);
  }

  resolve(cwd: string, named: string): string {
    return this.path.resolve(this.locate(cwd, named));
  }

  /** The usual spelling of an absolute path that the system has resolved. */
  usual(path: string): string {
    if (this.windows) return windowsPath('C:\\', path);
    return this.platform === 'darwin' ? path.replace(DATA_VOLUME, '') : path;
  }

  /** Where macOS keeps what its `/tmp`, `/var` and `/etc` link to, whether or not the path exists yet. */
  behindSystemLink(path: string): string {
    return this.platform === 'darwin' ? path.replace(/^\/(tmp|var|etc)(?=\/|$)/i, '/private$&') : path;
  }

  isWithin(folder: string, path: string): boolean {
    return isWithin(folder, path, this.platform);
  }

  /** The way from a folder to a path, with forward slashes. */
  route(folder: string, path: string): string {
    return withForwardSlashes(this.path.relative(folder, path), this.platform);
  }

  /** An absolute path as a rule writes it after its first slash: `/c/sdk` for `C:\sdk`, `/host/share` for a share. */
  fromRoot(path: string): string {
    if (!this.windows) return path;
    return path
      .replaceAll('\\', '/')
      .replace(/^([a-z]):|^\/(?=\/)/i, (_, drive: string = '') => drive && `/${drive}`.toLowerCase());
  }

  /** Looking at a path on another computer connects to it, and Windows signs in there as the user. */
  isRemote(path: string): boolean {
    return this.windows && path.startsWith('\\\\');
  }

  /** True for a path that can be any file of this computer under another name. */
  isDevice(path: string): boolean {
    return this.windows && DEVICE_OR_ADMIN_SHARE.test(path);
  }

  /** Following a path spells out each short name that exists. One that is left could be given to any new file. */
  hasShortName(real: string): boolean {
    return this.windows && SHORT_NAME.test(real);
  }
}

/** For comparing names on a disk that ignores case. macOS also ignores how an accent is encoded. */
export const folded = (text: string): string => text.normalize('NFC').toLowerCase();
