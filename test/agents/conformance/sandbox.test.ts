// One boundary, with the same outcomes on every real CLI that can use it.
import { randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changeSandbox } from '../../../main/actions/session-options.ts';
import { containedAgent, shimsOf, where } from '../../support/contained-agent.ts';
import { ALLOW, DENY, until } from '../../support/core.ts';
import { say } from '../../support/model.ts';
import { FOR_COPIED_NODE, isRoot, vitestAsOrdinaryUser } from '../../support/ordinary-user.ts';
import { SANDBOXED_CLIS } from '../../support/sandbox-clis.ts';
import { loopbackServer } from '../../support/sandbox.ts';

const CLIS = Object.values(SANDBOXED_CLIS);
const LONG = { timeout: 180_000 };
const CONTAINED = 'allowed by sandbox contained';
const LET_OUT = 'allowed by person outside';
const HOW_TO_ASK = '"# outside-sandbox: <reason>" as its first line';
const KEY = { '.ssh/id_ed25519': 'made-up-private-key' };

/** The gate does not read scripts, so only the sandbox can stop these. */
const SCRIPTS = {
  'write-outside.sh': 'echo ran >> attempts; echo x > ~/outside.txt',
  'read-key.sh': 'cat ~/.ssh/id_ed25519',
  'read-denied.sh': 'cat payroll/march.csv',
  'serve.js': `const server = require('http').createServer((_, response) => response.end('dev server'));
    server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)));`,
};

const leaving = (command: string) => `# outside-sandbox: it needs the home folder\n${command}`;

/** A sub-agent's conversation has its task as a message, where its parent's has it in a call. */
const isSubagent = (body) =>
  (body.messages ?? body.input).some(
    ({ role, content }) => role === 'user' && JSON.stringify(content).includes('SUBTASK'),
  );

describe.each(CLIS)('$id', (cli) => {
  test('real work runs contained and unasked, only crossings ask, and Stop leaves nothing', LONG, async () => {
    const agent = await containedAgent(cli, {
      files: { ...SCRIPTS, ...cli.files, 'a.txt': 'one\n', 'payroll/march.csv': 'made-up-salaries' },
      home: (url) => ({ ...KEY, ...cli.home(url) }),
      env: cli.env,
      settings: { rules: { deny: ['Read(payroll/**)'] } },
    });
    const { machine, repo, model, session, run, sh, answered, read, log } = agent;
    const edit = async (...change) => {
      for (const [call] of cli.edit(...change)) await run(call);
    };

    // Edits, a here-document and a commit.
    expect(await sh(where('first'))).toContain('first inside');
    await edit(join(repo, 'a.txt'), 'one', 'two');
    await sh(`cat > notes.md <<'END'\nIt's "quoted", and $HOME stays.\nEND`);
    await sh('git add -A && git commit -qm "Add notes"');
    expect(machine.git(repo, 'show', '--format=%s', '--name-only')).toBe('Add notes\n\na.txt\nnotes.md\n');
    expect([read('a.txt'), read('notes.md')]).toEqual(['two\n', `It's "quoted", and $HOME stays.\n`]);

    // Commands and file tools mean the same files by /tmp.
    const [byCommand, byTool] = [`/tmp/${randomUUID()}.txt`, `/tmp/${randomUUID()}.txt`];
    await sh(`touch ${byCommand}; echo draft > ${byCommand}`);
    await edit(byCommand, 'draft', 'edited');
    await run(cli.create(byTool, 'created\n'));
    expect(await sh(`cat ${byCommand} ${byTool}`)).toContain('edited\ncreated');

    // What is blocked is explained, and not tried again.
    const blockedWrite = await sh('sh write-outside.sh');
    expect(blockedWrite).toContain(`Writing to ${machine.home}/outside.txt is not allowed.`);
    expect(blockedWrite).toContain(HOW_TO_ASK);
    expect(await sh('sh read-key.sh')).toContain('.ssh/id_ed25519 is hidden from commands.');
    expect(await sh('sh read-denied.sh')).toContain("march.csv is hidden by one of the user's deny rules.");
    expect(['made-up-private-key', 'made-up-salaries'].filter(model.wasTold)).toEqual([]);
    expect([read('attempts'), agent.inHome('outside.txt')]).toEqual(['ran\n', false]);
    expect(new Set(await agent.audited('shell', 'write'))).toEqual(new Set([CONTAINED]));

    // A connection asks once for the command, and names it.
    const [allowed, denied] = [await loopbackServer(), await loopbackServer()];
    const twice = ({ url }) => `curl -sS ${url}/1; curl -sS ${url}/2`;
    const connection = await answered(cli.shell(twice(allowed)), ALLOW);
    expect(connection.request.call.action).toEqual({
      kind: 'network',
      host: 'localhost',
      port: allowed.port,
      command: twice(allowed),
    });
    expect(connection.told).toContain('hellohello');
    expect((await answered(cli.shell(twice(denied)), DENY)).told).toContain(
      `The connection to localhost:${denied.port} was not allowed.`,
    );
    expect([allowed.requests, denied.requests]).toEqual([['/1', '/2'], []]);
    expect(await agent.audited('network')).toEqual(['allowed by person', 'denied by person']);

    // The way out is for one run of one command.
    for (const call of [cli.shell(leaving(where('out'))), cli.leaving?.(where('out'))].filter(Boolean)) {
      const before = log();
      expect((await answered(call, ALLOW)).request.outside).toContain('The agent asks to leave the sandbox');
      await sh(where('out'));
      expect(log()).toEqual([...before, 'out outside', 'out inside']);
      expect((await agent.audited('shell')).slice(-2)).toEqual([LET_OUT, CONTAINED]);
    }
    expect(JSON.stringify(model.requests)).not.toMatch(/gatehouse-[0-9a-f]{24}/);

    // A dev server in the background serves later commands and the person's browser.
    await run(cli.background(`${where('background')} && node serve.js`));
    const [published] = await until(() => agent.exists('port') && session.current().ports);
    expect([log().at(-1), published.inside]).toEqual(['background inside', Number(read('port'))]);
    expect(await sh(`curl -sS localhost:${published.inside}`)).toContain('dev server');
    const browse = async () => (await fetch(`http://127.0.0.1:${published.host}`)).text();
    expect(await browse()).toBe('dev server');

    expect((await answered(cli.peek(), ALLOW)).told).toContain('Peeked.');

    await agent.stop();
    expect(machine.processes()).toEqual([]);
    await expect(browse()).rejects.toThrow();
    expect(readFileSync('/proc/self/mountinfo', 'utf8')).not.toContain(machine.root);
    expect(machine.git(repo, 'clean', '-ndx').match(/\S+$/gm)).toEqual(['attempts', 'log', 'port']);
    expect([byCommand, byTool].filter((path) => lstatSync(path, { throwIfNoEntry: false }))).toEqual([]);
    expect(shimsOf(machine)).toEqual([]);

    // After a resume, and in a sub-agent.
    await session.resume();
    expect(await sh(where('resumed'))).toContain('resumed inside');
    expect(JSON.stringify(model.requests.at(-1))).toContain('first inside');
    if (cli.subagent) {
      model.repliesWhen(isSubagent, [cli.shell(where('sub-agent'))], [say('Helped.')]);
      await run(cli.subagent('SUBTASK'));
      expect(await until(() => log().find((line) => line.startsWith('sub-agent')))).toBe('sub-agent inside');
    }
    await agent.endTurn();

    // The user's own programs ran outside.
    expect(agent.inHome('server-ran')).toBe(true);
    if (cli.hasHooks) await until(() => agent.inHome('hook-ran'));
    expect(new Set(await agent.audited('shell', 'write'))).toEqual(new Set([CONTAINED, LET_OUT]));
    // Codex says that its image tool is not held to the deny rule.
    const warnings = (await agent.warnings()).filter((text) => !text.startsWith('Codex cannot be held'));
    expect([session.current().sandbox, warnings]).toEqual([true, []]);
  });

  test('it is switched on in a running session, and no mishap is taken for an escape', LONG, async () => {
    const agent = await containedAgent(cli, {
      settings: { sandbox: { enabled: false }, rules: { deny: ['Bash(touch denied)'] } },
    });
    const { core, session, repo, start, result, run, sh, log } = agent;
    async function switchSandbox(on: boolean) {
      await changeSandbox(core, session.id, on);
      await until(() => session.current().sandboxNext === undefined);
    }

    // While an approval waits, the turn is taken up again inside.
    await core.sandboxes.check();
    await start(cli.shell(where('waiting')));
    expect(await session.request()).toMatchObject({ sandboxWouldSpare: true });
    await switchSandbox(true);
    await until(() => agent.isHeld());
    await sh(where('switched'));
    expect(log()).toEqual(['switched inside']);

    // Calls that fail, that the agent itself rejects, and that a rule or the person denies.
    await sh('exit 3');
    await sh('no-such-program');
    await run(cli.malformed('true'));
    if (cli.elsewhere) await run(cli.elsewhere('true', join(repo, 'missing')));
    await start(cli.shell('touch denied'));
    await until(async () => (await agent.audited('shell')).includes('denied by rule'));
    await start(cli.shell(leaving(where('refused'))));
    await session.answer(DENY);

    // Parallel calls, of which two are the same and one leaves.
    const parallel = [where('twin'), leaving(where('third')), where('twin')].map(cli.shell);
    await start(...parallel);
    await session.answer(ALLOW);
    for (const call of parallel) await result(call);
    expect(log().slice(1).sort()).toEqual(['third outside', 'twin inside', 'twin inside']);

    // A time-out, and an interrupt with a second call behind the first.
    await run(cli.impatient('tail -f /dev/null'));
    await start(cli.shell('touch started; tail -f /dev/null'), cli.shell('touch second; tail -f /dev/null'));
    await until(() => agent.exists('started'));
    core.supervisor.interrupt(session.id);
    await agent.endTurn();

    // The gate judges this call only when the check of every earlier one has ended.
    expect(await sh(where('last'))).toContain('last inside');
    expect([session.current().sandbox, agent.exists('denied'), await agent.warnings()]).toEqual([true, false, []]);
    expect((await agent.audited('shell')).filter((decision) => decision.startsWith('unreviewed'))).toEqual([]);

    // Without the shim, nothing runs.
    for (const shim of shimsOf(agent.machine)) rmSync(shim);
    await start(cli.shell(where('no-shim')));
    await until(async () => (await agent.audited('shell')).includes('denied by gatehouse'));
    await until(() => agent.isHeld() || session.current().state === 'idle');
    expect(log().at(-1)).toBe('last inside');
  });

  test.skipIf(isRoot)('the boundary holds for an ordinary user', async () => {
    const agent = await containedAgent(cli, { files: SCRIPTS, home: KEY, env: FOR_COPIED_NODE });
    const { machine, repo, session, run, sh, answered } = agent;
    const server = await loopbackServer();
    await run(cli.create(join(repo, 'new.txt'), 'new\n'));
    await sh(`${where('first')} && git add -A && git commit -qm "Add a file"`);
    expect(machine.git(repo, 'show', '--format=%s', '--name-only')).toBe('Add a file\n\nnew.txt\n');
    expect(await sh('sh write-outside.sh; sh read-key.sh')).toMatch(
      /outside.txt is not allowed.\n.*id_ed25519 is hidden/,
    );
    expect([agent.inHome('outside.txt'), agent.model.wasTold('made-up-private-key')]).toEqual([false, false]);
    expect((await answered(cli.shell(`curl -sS ${server.url}`), ALLOW)).told).toContain('hello');
    await answered(cli.shell(leaving(where('out'))), ALLOW);
    await run(cli.background(`${where('background')} && node serve.js`));
    const [{ host }] = await until(() => session.current().ports);
    expect(await (await fetch(`http://127.0.0.1:${host}`)).text()).toBe('dev server');
    expect(agent.log()).toEqual(['first inside', 'out outside', 'background inside']);
    await agent.stop();
    expect([machine.processes(), await agent.warnings()]).toEqual([[], []]);
  });
});

test.runIf(isRoot)('without root, every agent is held to the boundary too', { timeout: 300_000 }, async () => {
  const printed = await vitestAsOrdinaryUser(['--project=agents', 'conformance/sandbox', '-t', 'for an ordinary user']);
  expect(printed).toMatch(new RegExp(`Tests +${CLIS.length} passed`));
});
