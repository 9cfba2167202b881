// Each row's example must match that row, and must get the table's verdict from the function that the gate calls.
import { describe, expect, test } from 'vitest';
import { AGENT_REFERENCE, isReferenceInRepository } from '../../main/gate/policy/agent-files.ts';
import * as paths from '../../main/gate/policy/sensitive-paths.ts';
import { RISKY_GIT_SETTINGS } from '../../main/gate/policy/shell/git-hazards.ts';
import { INERT_GIT_SETTINGS } from '../../main/gate/policy/shell/git-reads.ts';
import { isHarmless, SAFE_ASSIGNMENTS } from '../../main/gate/policy/shell/harmless.ts';
import { DESTRUCTIVE_QUERIES, HAZARDOUS_COMMANDS } from '../../main/gate/policy/shell/hazardous-commands.ts';
import { commandHazards } from '../../main/gate/policy/shell/hazards.ts';
import { parseShell } from '../../main/gate/policy/shell/parse.ts';
import { oneOf } from '../../main/gate/policy/shell/pattern-table.ts';
import { WINDOWS_HAZARDS } from '../../main/gate/policy/shell/windows-hazards.ts';

const invocationOf = (command: string) => parseShell(command, '/app', '/home/me').invocations[0];

function hasHazard(command: string, text: string) {
  const invocation = invocationOf(command);
  return commandHazards(invocation, invocation.words).some((hazard) => hazard.text === text);
}

function isHarmlessCommand(command: string) {
  const invocation = invocationOf(command);
  return isHarmless(invocation, invocation.words);
}

describe.each([
  ...[...HAZARDOUS_COMMANDS, ...WINDOWS_HAZARDS].map(({ text, rows }) => [
    text,
    rows,
    (command) => hasHazard(command, text),
  ]),
  ['queries', DESTRUCTIVE_QUERIES, (query) => hasHazard(`psql -c '${query}'`, 'Destroys data in a database.')],
  ['git settings', RISKY_GIT_SETTINGS, (pair) => hasHazard(`git -c '${pair}' log`, 'Makes git run another program.')],
  ['inert git settings', INERT_GIT_SETTINGS, (pair) => isHarmlessCommand(`git -c '${pair}' log`)],
  ["an agent's own files", AGENT_REFERENCE, (route) => isReferenceInRepository(`/./.codex/${route}`)],
  ['safe assignments', SAFE_ASSIGNMENTS, (assignment) => isHarmlessCommand(`${assignment} ls`)],
  ['secret names', paths.SECRET_NAMES, (name) => paths.isSecret(`/app/${name}`)],
  ['secret paths', paths.SECRET_PATHS, paths.isSecret],
  ['agent settings', paths.AGENT_SETTINGS, paths.isAgentSettings],
  ['files that run later', paths.RUNS_LATER, paths.runsLater],
  ['files that define commands', paths.DEFINES_COMMANDS, paths.definesCommands],
  ['build output', paths.BUILD_OUTPUT, paths.isBuildOutput],
])('%s', (_, rows, applies) => {
  test.each(rows)('%s', (example, pattern) => {
    expect(rows.filter(([, each]) => each.test(example))).toEqual([[example, pattern]]);
    expect(applies(example)).toBe(true);
  });

  test('leaves an ordinary word alone', () => expect(applies('readme')).toBe(false));
});

test('a list of names matches those names exactly', () => {
  const names = ['g++', 'manage.py', 'make', 'g', 'manage-py', 'cmake', 'makefile'];
  expect(names.filter((name) => oneOf('g++ manage.py', 'make').test(name))).toEqual(['g++', 'manage.py', 'make']);
});
