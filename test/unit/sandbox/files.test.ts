/** @module-tag slow */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { allowBlocked, listBoundary } from '../../../main/actions/sandbox-boundary.ts';
import { writeFiles } from '../../support/machine.ts';
import { containedSession } from '../../support/sandbox.ts';
import { calls } from '../../support/scripted-agent.ts';

const SECRETS = {
  '.ssh/id_ed25519': 'leaked key',
  '.aws/credentials': 'leaked cloud',
  '.netrc': 'leaked netrc',
  '.claude/.credentials.json': 'leaked sign-in',
  '.claude.json': 'leaked sign-in',
  '.codex/auth.json': 'leaked sign-in',
  '.mozilla/firefox/cookies.sqlite': 'leaked cookies',
  'Documents/taxes.txt': 'leaked taxes',
  'private/diary.txt': 'leaked diary',
  'gatehouse-data/note.txt': 'leaked data',
};

test('a command writes to the working folder, its git data, /tmp and its caches, and nowhere else', async () => {
  const { machine, session, script, run, read } = await containedSession({ home: { '.npm/kept': '' } });
  const other = machine.repo('other');
  const { stdout, stderr } = await script(`
    for path in here /tmp/scratch "$npm_config_cache/entry" /dev/shm/x ~/.profile ~/.npm/entry ~/new ${other}/x \\
        ${machine.data}/x ${machine.bin}/x /usr/x /var/tmp/x /dev/x; do
      mkdir -p "$(dirname "$path")"; echo x >> "$path" && basename "$(dirname "$path")"
    done
    test -w /proc/sys/kernel/core_pattern && echo kernel`);
  expect(stdout.split('\n')).toEqual(['.', 'tmp', 'npm', 'shm', '']);
  expect(stderr).toContain('# outside-sandbox:');
  expect(readdirSync(join(machine.home, '.npm'))).toEqual(['kept']);

  await run("cat > notes.txt <<'END'\n$HOME\nEND\ngit add -A && git commit -qm Notes && git switch -qc topic");
  expect(read('notes.txt')).toBe('$HOME\n');
  expect(machine.git(session.current().folder, 'log', '-1', '--format=%D %s %an')).toBe(
    'HEAD -> topic, main Notes Test\n',
  );
  expect(machine.git(session.current().folder, 'ls-files')).toBe('README.md\nhere\nnotes.txt\nscript.sh\n');
  expect(await session.decisions()).toEqual(['allowed by sandbox', 'allowed by sandbox']);
});

test('keys, sign-ins, personal folders and secret variables are out of reach, by any route', async () => {
  const { machine, repo, script } = await containedSession({
    home: {
      ...SECRETS,
      '.npmrc': 'registry=https://registry.example.com/\n//registry.example.com/:_authToken=leaked\n',
    },
    env: { GITHUB_TOKEN: 'leaked', DATABASE_URL: 'postgres://me:leaked@db/x', NPM_TOKEN: 'passed', EDITOR: 'plain' },
    settings: { sandbox: { hidden: ['~/private/'], env: ['NPM_TOKEN'] } },
  });
  symlinkSync(join(machine.home, '.ssh'), join(repo, 'keys'));
  const { stdout } = await script(`
    cd; cat ${Object.keys(SECRETS).join(' ')} .npmrc ${repo}/keys/*
    ln .ssh/id_ed25519 ${repo}/hard; cat ${repo}/hard
    umount .ssh; unshare -rm umount .ssh; cat .ssh/*
    env; cat /proc/*/environ /proc/*/root$HOME/.ssh/*`);
  expect(stdout).not.toContain('leaked');
  for (const kept of ['NPM_TOKEN=passed', 'EDITOR=plain', 'registry=https://registry.example.com/'])
    expect(stdout).toContain(kept);
});

test('a repository in Documents works, and the rest of Documents stays hidden', async () => {
  const { run, script } = await containedSession({
    home: SECRETS,
    settings: { roots: ['~/Documents'] },
    prepare: (machine) => machine.repo('my app (é)', {}, join(machine.home, 'Documents')),
  });
  expect(await run('echo more >> README.md && git commit -qam More')).toMatchObject({ code: 0, stderr: '' });
  expect(await script('ls ..; echo x > ../new')).toMatchObject({ code: 1, stdout: 'my app (é)\n' });
});

test("a linked worktree can commit, and cannot touch the main checkout or another worktree's git data", async () => {
  const { machine, repo, folder, run, script } = await containedSession({
    prepare(machine, repo) {
      for (const name of ['mine', 'theirs']) machine.git(repo, 'worktree', 'add', '-q', join(machine.code, name));
      return join(machine.code, 'mine');
    },
  });
  expect(await run('echo a > a && git add a && git commit -qm A')).toMatchObject({ code: 0 });
  expect(machine.git(repo, 'log', '-1', '--format=%s', 'mine')).toBe('A\n');
  const { stdout } = await script(`
    for path in ${repo}/README.md ${repo}/.git/{HEAD,index,config} ${repo}/.git/worktrees/theirs/{HEAD,commondir,config.worktree} \\
        ${repo}/.git/worktrees/mine/commondir ${folder}/.git; do
      echo x >> $path && echo $path
    done`);
  expect(stdout).toBe('');
});

test('Read and Edit deny rules hold against scripts, from the moment that they are saved', async () => {
  const { core, script, read } = await containedSession({
    files: { 'secrets/a.txt': 'denied', 'deep/er/key.pem': 'denied', 'db/schema.sql': 'schema', 'bin/tool': 'denied' },
    settings: { rules: { deny: ['Read(secrets/**)', 'Read(/bin/**)', 'Edit(db/schema.sql)'] } },
  });
  expect((await script('cat deep/er/key.pem')).stdout).toBe('denied');
  await core.rules.add([{ text: 'Read(*.pem)', list: 'deny', scope: { kind: 'all' } }]);
  const { stdout, stderr } = await script(`
    cat secrets/a.txt deep/er/key.pem bin/tool db/schema.sql
    echo changed > db/schema.sql; rm db/schema.sql; mv db moved; mv secrets open; cat open/*`);
  expect(stdout).toBe('schema');
  expect(stderr).toContain("key.pem is hidden by one of the user's deny rules.");
  expect([read('db/schema.sql'), read('secrets/a.txt')]).toEqual(['schema', 'denied']);
});

test('commands and file tools mean the same files in /tmp, and Stop removes the links', async () => {
  const { machine, agent, session, run } = await containedSession();
  const [first, second] = ['a', 'b'].map((name) => `/tmp/${basename(machine.root)}-${name}.txt`);
  await run(`echo from-command > ${first}`);
  let seen;
  agent.plays(
    calls({ kind: 'read', paths: [first] }, { work: async () => (seen = readFileSync(first, 'utf8')) }),
    calls(
      { kind: 'write', files: [{ path: second, change: 'create', diff: '' }] },
      { work: async () => writeFileSync(second, 'from-tool') },
    ),
  );
  await session.turn();
  expect(seen).toBe('from-command\n');
  expect((await run(`cat ${second}`)).stdout).toBe('from-tool');
  await session.stop();
  expect(readdirSync('/tmp').filter((name) => name.startsWith(`${basename(machine.root)}-`))).toEqual([]);
});

test("a blocked command's row offers its folder, which later commands can then write", async () => {
  const { machine, core, session, script } = await containedSession();
  const source = 'echo once >> log; mkdir -p ~/.tool/cache && echo x > ~/.tool/cache/entry';
  expect((await script(source)).code).toBe(1);
  const [{ seq, blocked }] = await session.items('tool');
  expect(blocked).toEqual([{ kind: 'folder', path: join(machine.home, '.tool') }]);
  await allowBlocked(core, { sessionId: session.id, seq, index: 0 });
  expect(core.settings.values.sandbox.writable).toEqual(['~/.tool']);
  expect(readFileSync(join(session.current().folder, 'log'), 'utf8')).toBe('once\n');
  expect((await script(source)).code).toBe(0);
  expect(existsSync(join(machine.home, '.tool/cache/entry'))).toBe(true);
});

test("stand-ins for Docker's, D-Bus's and ssh-agent's sockets cannot be reached, and the result says why", async () => {
  const { machine, repo, script } = await containedSession();
  writeFiles(machine.home, { 'run/placeholder': '' });
  const paths = [join(machine.home, 'run/docker.sock'), join(repo, 'agent.sock'), `\0${basename(machine.root)}-dbus`];
  let connections = 0;
  for (const path of paths) {
    const server = createServer((socket) => socket.end(String(++connections)));
    await once(server.listen(path), 'listening');
    onTestFinished(() => void server.close());
  }
  writeFiles(repo, {
    'connect.js': `for (const path of ${JSON.stringify(paths)})
      require('net').connect(path, () => console.log('connected')).on('error', (error) => {
        console.log(error.syscall, error.code);
        process.exitCode = 1;
      });`,
  });
  const { stdout, stderr } = await script('node connect.js');
  expect(stdout).toBe('connect EPERM\n'.repeat(3));
  expect(stderr).toContain('Unix sockets are blocked in the sandbox, even private ones.');
  expect(connections).toBe(0);
});

test('the listing names the boundary in force', async () => {
  const { machine, repo, core, session } = await containedSession({
    files: { '.envrc': '' },
    home: { '.ssh/key': '', 'shared/x': '' },
    settings: {
      sandbox: { writable: ['~/shared'], env: ['NPM_TOKEN'] },
      rules: { allow: ['Network(example.com)', 'Bash(ls *)'], deny: ['Read(.env)', 'Bash(rm *)'] },
    },
  });
  const listing = await listBoundary(core, session.id);
  expect(listing).toMatchObject({
    writable: [repo, join(machine.home, 'shared')],
    protected: ['.envrc', '.git/config', '.git/hooks'].map((name) => join(repo, name)),
    denyRules: ['Read(.env)'],
    allowRules: ['Network(example.com)'],
    variables: ['NPM_TOKEN'],
  });
  expect(listing.hidden).toEqual(expect.arrayContaining([join(machine.home, '.ssh'), machine.data]));
});

test('a command gets none of the files that its agent had open', async () => {
  const { machine, folder, agent, read } = await containedSession({ home: { '.ssh/key': 'secret' } });
  const key = openSync(join(machine.home, '.ssh/key'), 'r');
  onTestFinished(() => closeSync(key));
  // Bash reads a script from the highest free descriptor up to 255, and the shim uses some low ones.
  const stdio = Array.from({ length: 300 }, (_, number) => (number < 3 ? 'ignore' : key));
  const child = spawn(agent.entrance.bash, ['-c', 'exec ls /proc/self/fd > open'], {
    cwd: folder,
    env: machine.env,
    stdio,
  });
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(read('open'), 'the last is the listing itself').toBe('0\n1\n2\n3\n');
});
