import { DiskPaths } from './disk-paths.ts';
import { matchesAny, type PatternRow } from './shell/pattern-table.ts';

/** Installed tools and dependencies. A path in the home folder is matched as `~/…`. */
export const INSTALLED: PatternRow[] = [
  ['/usr/include/stdio.h', /^\/(usr|opt|s?bin|lib(32|64)?)(\/|$)/],
  ['/nix/store/abc-jq/bin/jq', /^\/(nix\/store|gnu\/store|snap|home\/linuxbrew\/\.linuxbrew)(\/|$)/],
  ['/Library/Developer/CommandLineTools', /^\/(System\/Library|Library\/(Developer|Frameworks|Java))(\/|$)/],
  ['/Applications/Xcode.app/Contents', /^\/Applications\/Xcode[^/]*\.app(\/|$)/],
  ['/c/Program Files/nodejs', /^\/[a-z]\/Program Files( \(x86\))?(\/|$)/],
  ['~/AppData/Local/Programs/Python', /^~\/(AppData\/Local\/(Programs|pnpm)|scoop\/apps)(\/|$)/],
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

export function isInstalled(home: string, path: string, paths = new DiskPaths()): boolean {
  // The home folder can itself lie under a system prefix, as /usr/home does.
  if (paths.isWithin(path, home)) return false;
  if (paths.isRemote(path)) return false;
  return matchesAny(INSTALLED, paths.isWithin(home, path) ? `~/${paths.route(home, path)}` : paths.fromRoot(path));
}
