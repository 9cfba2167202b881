// Stand-ins for npm's, Python's and Rust's registries, each with one package. They pose as the user's own proxy, so that
// they can have names without any look-up.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeFiles } from './machine.ts';
import { loopbackServer } from './sandbox.ts';

const output = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' }).trim();

/** The folders of the real tools, past any version manager, which would look for them in the real home folder. */
export const toolFolders = {
  node: () => dirname(process.execPath),
  python: () => dirname(output('python3', '-c', 'import sys; print(sys.executable)')),
  rust: () => join(output('rustc', '--print', 'sysroot'), 'bin'),
};

function packed(format: 'tar' | 'zip', files: Record<string, string | object>) {
  const folder = mkdtempSync(join(tmpdir(), 'gh-pack-'));
  writeFiles(folder, files);
  const tops = [...new Set(Object.keys(files).map((path) => path.split('/')[0]))];
  const [program, ...args] = format === 'tar' ? ['tar', 'czf'] : ['python3', '-m', 'zipfile', '-c'];
  execFileSync(program, [...args, 'archive', ...tops], { cwd: folder });
  const bytes = readFileSync(join(folder, 'archive'));
  rmSync(folder, { recursive: true });
  return bytes;
}

const PACKAGES = {
  node() {
    const manifest = {
      name: 'doubler',
      version: '1.0.0',
      scripts: { postinstall: "node -e \"fs.writeFileSync('built', '')\"" },
    };
    const tarball = 'http://npm.example.com/doubler.tgz';
    return {
      'http://npm.example.com/doubler': JSON.stringify({
        name: 'doubler',
        'dist-tags': { latest: '1.0.0' },
        versions: { '1.0.0': { ...manifest, dist: { tarball } } },
      }),
      [tarball]: packed('tar', {
        'package/package.json': manifest,
        'package/index.js': 'module.exports = (n) => 2 * n;',
      }),
    };
  },
  python: () => ({
    'http://pypi.example.com/simple/doubler/':
      '<!DOCTYPE html><a href="/doubler-1.0-py3-none-any.whl">doubler-1.0-py3-none-any.whl</a>',
    'http://pypi.example.com/doubler-1.0-py3-none-any.whl': packed('zip', {
      'doubler.py': 'def double(n): return 2 * n\n',
      'doubler-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: doubler\nVersion: 1.0\n',
      'doubler-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'doubler-1.0.dist-info/RECORD': '',
    }),
  }),
  rust() {
    const crate = packed('tar', {
      'doubler-1.0.0/Cargo.toml': '[package]\nname = "doubler"\nversion = "1.0.0"\n',
      'doubler-1.0.0/src/lib.rs': 'pub fn double(n: u32) -> u32 { 2 * n }\n',
    });
    const cksum = createHash('sha256').update(crate).digest('hex');
    return {
      'http://crates.example.com/config.json': JSON.stringify({ dl: 'http://crates.example.com/files' }),
      'http://crates.example.com/do/ub/doubler': JSON.stringify({
        name: 'doubler',
        vers: '1.0.0',
        deps: [],
        features: {},
        cksum,
      }),
      'http://crates.example.com/files/doubler/1.0.0/download': crate,
    };
  },
};

export function standInRegistry(language: keyof typeof PACKAGES) {
  const pages = PACKAGES[language]();
  return loopbackServer(({ url }, response) => {
    const type = url.includes('/simple/') ? 'text/html' : 'application/json';
    response.writeHead(pages[url] ? 200 : 404, { 'content-type': type }).end(pages[url]);
  });
}
