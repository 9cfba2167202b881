import type { Configuration } from 'electron-builder';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeSpawnHelperRunnable } from './main/terminal/host/spawn-helper.ts';

// Set where GitHub cannot be reached. The deb and AppImage tools come from there too.
const standIn = process.env.ELECTRON_OVERRIDE_DIST_PATH;

const files = (system: string): string[] => [
  'out/**',
  'LICENSE',
  '!**/*.map',
  '!node_modules/node-addon-api/**',
  '!node_modules/better-sqlite3/{build,deps,src}/**',
  `!node_modules/better-sqlite3/prebuilds/!(${system}-\${arch}.node)`,
  '!node_modules/node-pty/{deps,node_modules,scripts,src,third_party,typings}/**',
  '!node_modules/node-pty/**/*.{pdb,test.js}',
  // Only Linux compiles it. The other systems use the builds that come with the package.
  system === 'linux' ? '!node_modules/node-pty/build/{!(Release),!(Release)/**}' : '!node_modules/node-pty/build/**',
  `!node_modules/node-pty/prebuilds/!(${system}-\${arch})/**`,
];

// Signing and notarising happen when electron-builder finds its variables: see docs/releasing.md.
const config: Configuration = {
  appId: 'app.gatehouse.desktop',
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  icon: 'build/icons/icon.png',
  // The package's Node-API builds load in Electron as they are.
  npmRebuild: false,
  beforePack: () => makeSpawnHelperRunnable(join('node_modules', 'node-pty')),
  asarUnpack: ['**/*.node', 'node_modules/node-pty/**'],
  electronLanguages: ['en', 'en-US'],
  electronDist: standIn,
  electronVersion: standIn && readFileSync(join(standIn, 'version'), 'utf8').trim(),
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },
  publish: null,
  mac: {
    files: files('darwin'),
    target: ['dmg', 'zip'].map((target) => ({ target, arch: ['arm64', 'x64'] })),
    category: 'public.app-category.developer-tools',
    entitlements: 'build/entitlements.plist',
    entitlementsInherit: 'build/entitlements.plist',
  },
  win: { files: files('win32'), target: 'nsis' },
  linux: {
    files: files('linux'),
    target: standIn ? 'tar.gz' : ['AppImage', 'deb', 'tar.gz'],
    category: 'Development',
    maintainer: 'The Gatehouse project',
  },
  deb: { recommends: ['git', 'bubblewrap', 'socat'] },
  // A deb must name a home page.
  extraMetadata: process.env.GATEHOUSE_HOMEPAGE ? { homepage: process.env.GATEHOUSE_HOMEPAGE } : undefined,
};

export default config;
