// The boundary as bubblewrap's mounts, in two stages. The view hides folders and is built once. Each command then adds
// what depends on the files of the moment. It does so inside the view, where no swapped link can lead to anything hidden.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, realPathOrSelf } from '../../common/paths.ts';
import type { ContainedCommand } from '../backend.ts';
import { accessAt, type Boundary, exists, type Region } from '../boundary.ts';
import { otherWorktreesData } from '../protected-paths.ts';

/** The files, in the folder of stand-ins, that take the place of a hidden file and of a denied one. */
export const EMPTY_FILE = 'empty';
export const DENIED_FILE = 'denied';

interface Mount {
  path: string;
  args: string[];
}

function kindOf(path: string): 'folder' | 'file' | undefined {
  if (!exists(path)) return undefined;
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

const bind = (option: string, path: string, source = path): Mount => ({ path, args: [option, source, path] });
const emptyFolder = (path: string, mode: string): Mount => ({ path, args: ['--perms', mode, '--tmpfs', path] });

/** A folder is mounted before what lies in it. At the same path, the later in the list ends up on top. */
const inOrder = (mounts: Mount[]): string[] =>
  mounts.toSorted((a, b) => a.path.length - b.path.length).flatMap(({ args }) => args);

/** The entries of the real /tmp that hold something which commands need, such as a repository that was cloned there. */
function neededInTemp({ home, regions }: Boundary, programFolders: string[]): string[] {
  const needed = [
    home,
    ...programFolders,
    ...regions.filter(({ access }) => access !== 'none').map(({ path }) => path),
  ];
  return [...new Set(needed.flatMap((path) => /^\/tmp\/[^/]+/.exec(path) ?? []))].filter(exists);
}

export function viewMounts(boundary: Boundary, standIns: string, programFolders: string[]): string[] {
  const inTemp = neededInTemp(boundary, programFolders.map(realPathOrSelf));
  const isVisible = (path: string): boolean => !isWithin('/tmp', path) || inTemp.some((each) => isWithin(each, path));
  const mountOf = ({ path, access }: Region): Mount[] => {
    const kind = kindOf(path);
    if (!kind || !isVisible(path)) return [];
    if (access === 'write') return [bind('--bind', path)];
    // A region that says the same as the folder above it needs no mount.
    if (accessAt(boundary, dirname(path)) === access) return [];
    if (access === 'read') return [bind('--ro-bind', path)];
    return kind === 'folder' ? [emptyFolder(path, '0555')] : [];
  };
  const mounts = boundary.regions.flatMap(mountOf);
  // The folders that lead to a mount inside a hidden one would otherwise take writes.
  const passedThrough = mounts.filter(
    ({ path, args }) => args.includes('--tmpfs') && mounts.some((other) => other.path.startsWith(`${path}/`)),
  );
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--tmpfs', '/dev/shm', '--remount-ro', '/dev'],
    // For root, /proc/sys is writable even without privileges.
    ...['--proc', '/proc', '--ro-bind', '/proc/sys', '/proc/sys'],
    ...inOrder([
      bind('--bind', '/tmp', boundary.scratch),
      ...inTemp.map((path) => bind('--ro-bind', path)),
      ...mounts,
      bind('--ro-bind', standIns),
    ]),
    ...passedThrough.flatMap(({ path }) => ['--remount-ro', path]),
  ];
}

export function commandMounts(command: ContainedCommand, standIns: string, view: string[]): string[] {
  const { boundary, readOnly, unreadable, pinned, replaced } = command;
  const { git } = boundary;
  const isVisible = (path: string): boolean =>
    !isWithin('/tmp', path) || view.includes(/^\/tmp\/[^/]+/.exec(path)?.[0] ?? '');
  const hide = (path: string, file: string): Mount => bind('--ro-bind', path, join(standIns, file));
  const hiddenFiles = boundary.regions
    .filter(({ path, access }) => access === 'none' && kindOf(path) === 'file')
    .filter(({ path }) => accessAt(boundary, dirname(path)) !== 'none')
    // An empty file in a working tree could be committed in place of the real one.
    .map(({ path }) => hide(path, accessAt(boundary, dirname(path)) === 'write' ? DENIED_FILE : EMPTY_FILE));
  const locked = [...readOnly, ...otherWorktreesData(boundary)]
    .map(realPathOrSelf)
    .filter((path) => accessAt(boundary, path) === 'write' && exists(path));
  const ownWorktree = git && git.own !== git.common ? [git.own] : [];
  const staysWritable = pinned.filter((path) => !locked.some((each) => isWithin(each, path)));
  const mounts = [
    ...[...ownWorktree, ...staysWritable].map((path) => bind('--bind', path)),
    ...locked.map((path) => bind('--ro-bind-try', path)),
    ...[...replaced].map(([path, copy]) => bind('--ro-bind', path, copy)),
    ...hiddenFiles,
    ...unreadable.map((path) => (kindOf(path) === 'folder' ? emptyFolder(path, '0000') : hide(path, DENIED_FILE))),
  ];
  const underDenied = ({ path }: Mount): boolean => unreadable.some((each) => each !== path && isWithin(each, path));
  return ['--dev-bind', '/', '/', ...inOrder(mounts.filter((mount) => isVisible(mount.path) && !underDenied(mount)))];
}
