import type { Action } from '../../shared/action.ts';

/** Public package registries. Being here allows nothing: it only preselects where the person's rule would hold. */
const REGISTRIES = new Set([
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'jsr.io', 'npm.jsr.io'],
  ...['pypi.org', 'files.pythonhosted.org', 'conda.anaconda.org', 'repo.anaconda.com'],
  ...['crates.io', 'index.crates.io', 'static.crates.io', 'proxy.golang.org', 'sum.golang.org'],
  ...['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'services.gradle.org'],
  ...['rubygems.org', 'index.rubygems.org', 'api.nuget.org', 'repo.packagist.org', 'pub.dev', 'repo.hex.pm'],
]);

export const reachesRegistry = (action: Action): boolean => action.kind === 'network' && REGISTRIES.has(action.host);
