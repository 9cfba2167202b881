// Which reads and writes stay inside the boundary when the sandbox itself does not hold them.
import { relative } from 'node:path';
import { isWithin, withForwardSlashes } from '../../../common/paths.ts';
import { accessAt, type Boundary, exists } from '../../../sandbox/boundary.ts';
import { isProtected } from '../../../sandbox/protected-paths.ts';
import type { FileAccess } from '../parts.ts';
import { matchesAny, type PatternRow } from '../shell/pattern-table.ts';

/** Installed tools and dependencies. A path in the home folder is matched as `~/…`. */
export const INSTALLED: PatternRow[] = [
  ['/usr/include/stdio.h', /^\/(usr|opt|s?bin|lib(32|64)?)(\/|$)/],
  ['/nix/store/abc-jq/bin/jq', /^\/(nix\/store|gnu\/store|snap|home\/linuxbrew\/\.linuxbrew)(\/|$)/],
  ['/Library/Developer/CommandLineTools', /^\/(System\/Library|Library\/(Developer|Frameworks|Java))(\/|$)/],
  ['/Applications/Xcode.app/Contents', /^\/Applications\/Xcode[^/]*\.app(\/|$)/],
  ['/srv/app/node_modules/react/index.js', /\/(node_modules|site-packages|dist-packages)(\/|$)/],
  ['~/.nvm/versions/node', /^~\/\.(nvm|volta|fnm|bun\/install|cache\/(deno|node)|yarn\/berry\/cache)(\/|$)/],
  ['~/.local/share/pnpm/store', /^~\/(\.local\/share\/(pnpm|fnm)|Library\/pnpm|\.pnpm-store)(\/|$)/],
  ['~/.cargo/registry/src', /^~\/\.(rustup|cargo\/(registry|git\/checkouts|bin))(\/|$)/],
  ['~/go/pkg/mod/golang.org', /^~\/(go\/(pkg\/mod|bin)|sdk\/go[^/]*)(\/|$)/],
  ['~/.pyenv/versions', /^~\/(\.pyenv|\.local\/share\/uv\/(python|tools)|\.local\/(lib|bin))(\/|$)/],
  ['~/miniconda3/lib', /^~\/((mini|ana)conda3?|miniforge3?|micromamba|\.conda\/(envs|pkgs))(\/|$)/],
  ['~/.rbenv/versions', /^~\/\.(rbenv|rvm|gem\/ruby|local\/share\/gem\/ruby)(\/|$)/],
  ['~/.m2/repository/junit', /^~\/\.(m2\/repository|gradle\/(caches|wrapper)|ivy2\/cache|sdkman\/candidates)(\/|$)/],
  ['~/.nuget/packages/xunit', /^~\/\.(nuget\/packages|dotnet\/(sdk|packs)|pub-cache\/hosted|hex\/packages)(\/|$)/],
  ['~/.asdf/installs/ruby', /^~\/\.(asdf\/installs|local\/share\/mise\/installs|ghcup|opam)(\/|$)/],
];

function isInstalled({ home }: Boundary, path: string): boolean {
  // The home folder can itself lie under a system prefix, as /usr/home does.
  if (isWithin(path, home)) return false;
  return matchesAny(INSTALLED, withForwardSlashes(isWithin(home, path) ? `~/${relative(home, path)}` : path));
}

export const isWritable = (boundary: Boundary, path: string): boolean => accessAt(boundary, path) === 'write';

export const isChange = ({ use }: FileAccess): boolean => use === 'write' || use === 'delete';

export const isContainedWrite = (boundary: Boundary, path: string): boolean =>
  isWritable(boundary, path) && !isProtected(boundary, path);

/** Whether the path is hidden. With `deep`, also whether something under it is. */
export const reachesHidden = (boundary: Boundary, path: string, deep: boolean): boolean =>
  accessAt(boundary, path) === 'none' ||
  (deep && boundary.regions.some((each) => each.access === 'none' && isWithin(path, each.path) && exists(each.path)));

/** `deep` is for a search, which also reads what lies under the path. */
export function isContainedRead(boundary: Boundary, path: string, deep: boolean): boolean {
  if (reachesHidden(boundary, path, deep)) return false;
  return boundary.regions.some((region) => isWithin(region.path, path)) || isInstalled(boundary, path);
}
