/** @module-tag slow */
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standInRegistry, toolFolders } from '../../support/registries.ts';
import { containedSession } from '../../support/sandbox.ts';

const PROJECTS = {
  node: {
    host: 'npm.example.com',
    usualCache: '.npm',
    home: { '.npmrc': 'registry=http://npm.example.com/\n' },
    files: {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': { name: 'app', scripts: { build: 'mkdir -p dist && cp main.js dist', test: 'node --test' } },
      'main.js': "module.exports = require('doubler')(21);",
      'main.test.js': "require('node:test')('it', () => require('node:assert').equal(require('./dist/main.js'), 42));",
    },
    install: 'npm install doubler',
    then: ['npm ci', 'npm run build', 'npm test'],
    committed: 'package-lock.json\npackage.json\n',
  },
  python: {
    host: 'pypi.example.com',
    usualCache: '.cache/pip',
    home: {
      '.config/pip/pip.conf':
        '[global]\nindex-url = http://pypi.example.com/simple/\ntrusted-host = pypi.example.com\n',
    },
    files: {
      '.gitignore': '.venv\n__pycache__\n',
      'test_main.py': `import unittest, doubler, tempfile, multiprocessing
class Test(unittest.TestCase):
    def test(self):
        with tempfile.TemporaryDirectory(), multiprocessing.get_context('fork').Pool(2) as pool:
            self.assertEqual(pool.map(doubler.double, [21]), [42])
`,
    },
    install: 'python3 -m venv .venv && source .venv/bin/activate && pip install doubler',
    then: [
      '.venv/bin/python -m compileall -q test_main.py',
      '.venv/bin/python -m unittest',
      '.venv/bin/pip freeze > requirements.txt',
    ],
    committed: 'requirements.txt\n',
  },
  rust: {
    host: 'crates.example.com',
    usualCache: '.cargo/registry',
    home: {
      '.cargo/config.toml':
        '[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\nregistry = "sparse+http://crates.example.com/"\n',
    },
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\ndoubler = "1"\n',
      'src/main.rs': 'fn main() {}\n#[test]\nfn doubles() { assert_eq!(doubler::double(21), 42); }\n',
    },
    install: 'cargo fetch',
    then: ['cargo build', 'cargo test'],
    committed: 'Cargo.lock\n',
  },
};

test.each(Object.keys(PROJECTS))(
  'a %s project is installed, built, tested and committed, with one dialog for its registry',
  { timeout: 180_000 },
  async (language) => {
    const { host, usualCache, home, files, install, then, committed } = PROJECTS[language];
    const registry = await standInRegistry(language);
    const { machine, repo, session, answered, run } = await containedSession({
      home,
      files,
      env: { HTTP_PROXY: registry.url },
      prepare: (machine) => appendFileSync(join(machine.home, '.profile'), `PATH="${toolFolders[language]()}:$PATH"\n`),
    });
    const { request, ...installed } = await answered(install, { kind: 'allow', scope: 'always', everywhere: true });
    expect(request.proposals).toEqual([`Network(${host})`]);
    expect(installed).toMatchObject({ code: 0 });
    for (const command of [...then, 'git add -A && git commit -qm "Add doubler"'])
      expect(await run(command)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Gatehouse') });

    expect(machine.git(repo, 'show', '--name-only', '--format=')).toBe(committed);
    expect((await session.decisions()).filter((decision) => decision.endsWith('person'))).toHaveLength(1);
    expect(existsSync(join(machine.home, usualCache))).toBe(false);
  },
);
