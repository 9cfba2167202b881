// Which paths a session's commands may write, read or not see. The gate holds agents' file tools to the same answer.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../shared/settings.ts';
import { expandHome, isWithin, pathsOn, realPathOrSelf } from '../common/paths.ts';
import type { Environment } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';
import { AGENT_FOLDERS, HIDDEN, READABLE_IN_AGENT_FOLDERS, SHELL_START_UP } from './home-paths.ts';

export type Access = 'write' | 'read' | 'none';

export interface Region {
  path: string;
  access: Access;
}

export interface GitFolders {
  /** The working folder's own git data. In a linked worktree it lies inside `common`. */
  own: string;
  common: string;
  /** The hooks in force, the scripts that they link to, and the files that git's config includes. */
  trusted: string[];
}

/** Every path in it is a real one. */
export interface SessionPlaces {
  folder: string;
  git?: GitFolders;
  /** What commands see as `/tmp`. */
  scratch: string;
  caches: string;
}

export interface Boundary extends SessionPlaces {
  home: string;
  /** The shallowest comes first. The deepest that holds a path decides, and a path in none can be read. */
  regions: Region[];
}

export interface BoundarySources {
  env: Environment;
  settings: Pick<Settings['sandbox'], 'writable' | 'hidden'>;
  dataFolder: string;
  /** Holds the scratch folders and caches of all sessions. */
  storage: string;
}

const XDG_FOLDERS = { '~/.config/': 'XDG_CONFIG_HOME', '~/.local/share/': 'XDG_DATA_HOME' };

/** Variables that name a file of credentials, wherever it is. */
const CREDENTIAL_FILE_VARIABLES = [
  ...['AWS_SHARED_CREDENTIALS_FILE', 'GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_CONFIG', 'AZURE_CONFIG_DIR'],
  ...['KUBECONFIG', 'GH_CONFIG_DIR', 'GNUPGHOME', 'PASSWORD_STORE_DIR', 'NETRC', 'XAUTHORITY'],
];

/** Most of the known paths are missing, and a failed `realpath` costs ten times as much as this look. */
export function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** The real paths of entries that are written as in Settings. An entry in an XDG folder is also sought where that has moved. */
export function locate(entries: string[], env: Environment, platform = process.platform): string[] {
  const paths = pathsOn(platform);
  const home = realPathOrSelf(homeOf(env));
  const moved = (entry: string): string[] =>
    Object.entries(XDG_FOLDERS).flatMap(([usual, variable]) => {
      const folder = env[variable];
      return folder && entry.startsWith(usual) ? [paths.join(folder, entry.slice(usual.length))] : [];
    });
  return entries
    .flatMap((entry) => [entry, ...moved(entry)])
    .map((entry) => paths.resolve(home, expandHome(entry, home)))
    .map((path) => (exists(path) ? realPathOrSelf(path) : path));
}

export function boundaryOf(places: SessionPlaces, { env, settings, dataFolder, storage }: BoundarySources): Boundary {
  const { folder, git, scratch, caches } = places;
  const home = realPathOrSelf(homeOf(env));
  const named = (variable?: string): string[] => (variable && env[variable] ? [env[variable]] : []);
  const agentFolders = locate(
    AGENT_FOLDERS.flatMap(({ path, variable }) => [path, ...named(variable)]),
    env,
  );
  // In a repository of dotfiles, the start-up files are what the person is working on.
  const startUp = locate(SHELL_START_UP, env).filter((path) => !isWithin(folder, path));
  const credentialFiles = locate(CREDENTIAL_FILE_VARIABLES.flatMap(named), env).filter(
    (path) => !isWithin(folder, path) && !isWithin(path, home) && !isWithin('/dev', path),
  );
  const agentPrograms = agentFolders
    .filter(exists)
    .flatMap((each) => READABLE_IN_AGENT_FOLDERS.map((name) => join(each, name)));

  // Where two lists name the same path, the later one wins.
  const lists: [Access, string[]][] = [
    ['none', [...locate(HIDDEN, env), ...agentFolders, ...startUp, ...credentialFiles]],
    ['read', agentPrograms],
    ['write', locate(settings.writable, env).filter((path) => !isWithin(dataFolder, path) && !isWithin(storage, path))],
    ['none', [...locate(settings.hidden, env), dataFolder, storage]],
    ['write', [folder, scratch, caches, ...(git ? [git.common] : [])]],
  ];
  const accessByPath = new Map(lists.flatMap(([access, paths]) => paths.map((path) => [path, access] as const)));
  const regions = [...accessByPath].map(([path, access]) => ({ path, access }));
  return { ...places, home, regions: regions.sort((a, b) => a.path.length - b.path.length) };
}

/** What a contained command may do at a real path, leaving protected paths and deny rules aside. */
export const accessAt = ({ regions }: Pick<Boundary, 'regions'>, path: string): Access =>
  regions.findLast((region) => path.startsWith(region.path) && isWithin(region.path, path))?.access ?? 'read';
