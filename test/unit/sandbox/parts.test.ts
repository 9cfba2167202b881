import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ExpectedCalls } from '../../../main/sandbox/expected-calls.ts';
import { listenersIn } from '../../../main/sandbox/linux/listeners.ts';
import { seatbeltLine } from '../../../main/sandbox/macos/seatbelt.ts';
import { diagnose, findPrograms } from '../../../main/sandbox/requirements.ts';
import { planScript } from '../../../main/sandbox/shim.ts';
import { withoutSecrets } from '../../../main/sandbox/tool-settings.ts';
import { withheldVariables } from '../../../main/sandbox/variables.ts';
import { testMachine } from '../../support/core.ts';
import { boundaryFor } from '../../support/policy-boundary.ts';

test('in any order of calls and commands, a ticket lets out one command, and only its own', () => {
  const command = fc.constantFrom('ls', 'ls ', 'git push', 'git push; ls');
  const step = fc.oneof(
    fc.record({ allow: command, place: fc.constantFrom('contained', 'outside') }),
    fc.record({ arrive: command, cwd: fc.constantFrom('/', '/usr') }),
    fc.constant({ idle: true }),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const calls = new ExpectedCalls();
      const tickets = new Map<string, string>();
      for (const [index, { allow, place, arrive, cwd, idle }] of steps.entries()) {
        if (allow && calls.expect({ id: `${index}`, command: allow, cwd: '/' }, place)) tickets.set(`${index}`, allow);
        if (idle) {
          calls.revokeTickets();
          tickets.clear();
        }
        if (!arrive) continue;
        const mayLeave = cwd === '/' && [...tickets.values()].includes(arrive);
        const claimed = calls.claim({ text: arrive, cwd });
        expect(claimed?.place === 'outside').toBe(mayLeave);
        if (mayLeave) expect(tickets.delete(claimed.id)).toBe(true);
      }
    }),
  );
});

test("any argument and variable reaches a command unchanged through the shim's plan", () => {
  const text = fc.string({ unit: fc.constantFrom(...'\'"`$\\!*;\n\t (){}~#é😀a-=') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), text, (args, value) => {
      const plan = planScript(
        { argv: ['bash', '-c', 'printf "%s\\0" "$V" "$@"', '-', ...args], set: { V: value } },
        undefined,
      );
      const printed = execFileSync('bash', ['--norc', '-c', `${plan}_gh_run`], {
        env: { PATH: '/usr/bin:/bin' },
        encoding: 'utf8',
      });
      expect(printed.split('\0')).toEqual([value, ...args, '']);
    }),
    { numRuns: 30 },
  );
});

test('secret variables are known by their name or their value, and ordinary ones pass', () => {
  const secret = [
    'OPENAI_API_KEY',
    'GH_TOKEN',
    'PGPASSWORD',
    'MYSQL_PWD',
    'AWS_SECRET_ACCESS_KEY',
    'SSH_AUTH_SOCK',
    'SENTRY_DSN',
  ];
  const plain = ['PATH', 'PWD', 'OLDPWD', 'GIT_AUTHOR_NAME', 'TOKENIZERS_PARALLELISM', 'KEYBOARD', 'NODE_ENV'];
  const env = Object.fromEntries([...secret, ...plain, 'NPM_TOKEN'].map((name) => [name, 'x']));
  expect(withheldVariables({ ...env, REDIS_URL: 'redis://:hunter2@cache:6379' }, ['NPM_TOKEN'])).toEqual([
    ...secret,
    'REDIS_URL',
  ]);
});

test.each([
  ['//r.example.com/:_authToken=abc\nregistry=https://r.example.com', 'registry=https://r.example.com'],
  ['//r.example.com/:_authToken=${NPM_TOKEN}', '//r.example.com/:_authToken=${NPM_TOKEN}'],
  ['index-url = https://me:abc@pypi.example.com/simple', 'index-url = https://pypi.example.com/simple'],
  ['<id>a</id><password>abc</password>', '<id>a</id>'],
  ['[user]\n\temail = me@example.com\n[github]\n\ttoken = abc', '[user]\n\temail = me@example.com\n[github]'],
])("a tool's settings lose their passwords: %j", (text, shown) => {
  expect(withoutSecrets(text)).toBe(shown);
});

test('only sockets that listen where loopback reaches count as servers', () => {
  const table = [
    '   0: 0100007F:0BB8 00000000:0000 0A 0',
    '   1: 0501A8C0:0BB9 00000000:0000 0A 0',
    '   2: 0100007F:0BBA 0100007F:0BB8 01 0',
    '  13: 00000000000000000000000001000000:1435 00000000000000000000000000000000:0000 0A 0',
  ];
  expect(listenersIn(table.join('\n'))).toEqual([
    [3000, '127.0.0.1'],
    [5173, '[::1]'],
  ]);
});

test('each obstacle is named, with its remedy', async () => {
  await expect(findPrograms({}, 'win32')).rejects.toThrow('does not run on Windows');
  await expect(findPrograms({ PATH: testMachine().bin }, 'linux')).rejects.toMatchObject({
    problem: { hint: expect.stringMatching(/apt-get install .*bubblewrap/) },
  });
  const ubuntu = async (setting) => (setting.includes('apparmor') ? '1\n' : '15000\n');
  expect(await diagnose('uid map', ubuntu)).toMatchObject({
    message: expect.stringContaining('AppArmor'),
    hint: expect.stringContaining('sysctl'),
    detail: 'uid map',
  });
});

test("the profile for macOS names the boundary, and is one command of bash's", () => {
  const machine = testMachine();
  const repo = machine.repo("it's $(mine)");
  const command = { id: 'a', argv: ['true'], cwd: repo, boundary: boundaryFor(machine, repo), replaced: new Map() };
  const line = seatbeltLine(
    { ...command, readOnly: [`${repo}/.envrc`], unreadable: [], pinned: [] },
    {},
    4000,
    '/bin/bash',
  );
  const words = execFileSync('bash', ['--norc', '-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' }).split('\0');
  const profile = words.find((word) => word.includes('(deny default'));
  for (const path of [repo, `${repo}/.envrc`, `${machine.home}/.ssh`]) expect(profile).toContain(JSON.stringify(path));
});
