// The baseline for the gate: it runs Claude Code, answers the same hook, and syncs one row for each call.
import Sqlite from 'better-sqlite3';
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { HOOKS } from '../../../main/agents/claude/requests.ts';
import { now } from './app.ts';

export const PROMPT_ID = '00000000-0000-4000-8000-000000000000';
const ARGS =
  '--input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio --permission-mode default --include-partial-messages';

/** A shell that runs each command in plain bubblewrap. */
function containingShell(machine) {
  const [folder, writable] = [join(machine.root, 'bare-shell'), machine.root];
  const bwrap = `bwrap --unshare-all --die-with-parent --ro-bind / / --dev /dev --proc /proc --bind ${writable} ${writable}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'bash'), `#!/bin/sh\nexec ${bwrap} /bin/bash "$@"\n`, { mode: 0o755 });
  return join(folder, 'bash');
}

export async function bareDriver(machine, repo: string, { contained = false } = {}) {
  const db = new Sqlite(join(machine.root, 'bare.db'));
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS calls (input)');
  const insert = db.prepare('INSERT INTO calls VALUES (?)');
  const env = {
    ...machine.env,
    PATH: `${machine.bin}:${machine.env.PATH}`,
    CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
    ...(contained && { CLAUDE_CODE_SHELL: containingShell(machine), CLAUDE_CODE_TMPDIR: machine.env.TMPDIR }),
  };
  const cli = spawn('claude', ARGS.split(' '), { cwd: repo, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const output = createInterface({ input: cli.stdout })[Symbol.asyncIterator]();
  const write = (message: object) => cli.stdin.write(`${JSON.stringify(message)}\n`);

  write({ type: 'control_request', request_id: 'hello', request: { subtype: 'initialize', hooks: HOOKS } });
  let hello;
  while ((hello = JSON.parse((await output.next()).value)).type !== 'control_response');

  return {
    hello,
    /** Runs a turn, and returns all that the CLI printed and when it first asked. */
    async turn(permissionDecision = 'allow', uuid: string = crypto.randomUUID()) {
      write({ type: 'user', uuid, message: { role: 'user', content: 'Go' } });
      const lines: string[] = [];
      for (let askedAt; ;) {
        lines.push((await output.next()).value);
        const { type, state, request, request_id } = JSON.parse(lines.at(-1));
        if (state === 'idle') return { lines, askedAt };
        if (type !== 'control_request') continue;
        const asks = request.subtype === 'can_use_tool';
        if (asks) askedAt ??= now();
        if (asks || permissionDecision === 'allow') insert.run(JSON.stringify(request.input));
        const response = asks
          ? { behavior: 'allow', updatedInput: request.input }
          : { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision } };
        write({ type: 'control_response', response: { subtype: 'success', request_id, response } });
      }
    },
    close() {
      cli.kill();
      db.close();
    },
  };
}
