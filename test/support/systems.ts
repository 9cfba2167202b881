// The test files that a system cannot run. Every other file runs everywhere, so a new one does unless it is named here.

/** They run the sandbox as it is on Linux, or read /proc. */
const NEED_LINUX = [
  ...['files', 'network', 'planting', 'real-work', 'sessions'].map((name) => `unit/sandbox/${name}.test.ts`),
  ...['check-command', 'set-up', 'terminal'].map((name) => `unit/${name}.test.ts`),
  ...['claude-worktree', 'codex-sandbox', 'conformance/sandbox', 'sandbox-ways-in', 'tools', 'trial'].map(
    (name) => `agents/${name}.test.ts`,
  ),
  ...['accessibility', 'dev', 'sandbox', 'terminal'].map((name) => `e2e/${name}.spec.ts`),
];

/** They list or signal processes, or depend on permission bits, POSIX paths or scripts that stand in for programs. */
const NEED_POSIX = [
  ...[
    ...['checkpoints/property', 'checkpoints/undo', 'commits', 'false-alarms', 'gh', 'leaving-sandbox', 'operations'],
    ...['pull-requests', 'real-checkout', 'sandbox/parts', 'sandboxed-gate', 'sandboxed-property', 'shell-property'],
    ...['release', 'worktree-sources', 'worktrees'],
  ].map((name) => `unit/${name}.test.ts`),
  ...['claude-faults', 'codex', 'conformance/basics', 'conformance/supervision', 'guardian', 'history', 'release'].map(
    (name) => `agents/${name}.test.ts`,
  ),
  ...['long-turn', 'outside-sessions', 'ship', 'supervision', 'task'].map((name) => `e2e/${name}.spec.ts`),
];

export function leftOutOn(platform: NodeJS.Platform): string[] {
  const files = platform === 'linux' ? [] : [...NEED_LINUX, ...(platform === 'win32' ? NEED_POSIX : [])];
  return files.map((file) => `test/${file}`);
}
