// What the window can ask of the core. The release tests reach main/ through this file and core.ts alone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportAudit } from '../../main/actions/export-audit.ts';
import { archiveSession } from '../../main/actions/archive-session.ts';
import { undo } from '../../main/actions/undo.ts';
import { isChosenByDefault, type Reach } from '../../shared/changes.ts';
import { startCore } from './core.ts';
import type { Machine } from './machine.ts';

export async function openApp(machine: Machine) {
  const core = await startCore(machine);
  const { tables } = core.store;
  const sessionOf = (id: string) => core.drive(id).current();
  return {
    launch: core.launch,
    drive: core.drive,
    audit: core.audit,
    quit: () => core.close(),
    problems: () => core.pushes.flatMap((push) => push.problem ?? []),

    sessions: () => core.supervisor.all(),
    wholeItem: (id: string, seq: number) => core.supervisor.wholeItem(id, seq),
    archive: (id: string) => archiveSession(core, id, true),
    /** What Continue with… would hand to the next agent. */
    continuation: (id: string) => tables.history.asText(id, { from: 0, to: 1e9 }, [], 1_000_000, true),
    search: async (term: string) => (await core.search.search(term)).hits,
    recentPrompts: () => tables.items.recentPrompts(),
    usage: () => tables.usage.since(0),
    draft: (id: string) => tables.drafts.get(id),
    saveDraft: (id: string, text: string) => tables.drafts.put(id, text),
    comments: (id: string) => tables.drafts.comments(id),
    saveComments: (id: string, comments) => tables.drafts.putComments(id, comments),
    layout: async () => ({ view: await tables.appState.get('view'), panes: await tables.appState.get('panes') }),
    saveLayout: ({ view, panes }) =>
      Promise.all([tables.appState.put('view', view), tables.appState.put('panes', panes)]),

    settings: () => core.settings.state,
    changeSetting: (key: string[], value) => core.settings.change(key, value),
    rules: () => core.rules.list(),
    trusted: (repo: string, agentId: string) => tables.trust.fingerprint(repo, agentId),
    async exportAudit(format: 'csv' | 'jsonl') {
      const file = join(machine.root, `audit.${format}`);
      await exportAudit(core.store, {}, format, file);
      return readFileSync(file, 'utf8');
    },

    repos: () => core.repos.all(),
    rescan: () => core.repos.rescan(),
    worktrees: () => core.worktrees.all(),
    createWorktree: async (repo: string, branch: string) =>
      (await core.worktrees.create(repo, 'main', branch)).worktree.path,
    checkpoints: (id: string) => tables.checkpoints.of(id),
    changes: async (id: string, checkpointId: string) =>
      (await core.reviews.changes(sessionOf(id), checkpointId)).files,
    async undo(sessionId: string, checkpointId: string, reach: Reach = 'turn') {
      const { files, fingerprint } = await core.checkpoints.restores.preview(sessionOf(sessionId), {
        checkpointId,
        reach,
      });
      const paths = files.filter(isChosenByDefault).map(({ path }) => path);
      await undo(core, { sessionId, checkpointId, reach, seen: fingerprint, paths });
    },

    setRelayToken: (token: string) => core.sharing.setToken('relay', token),
    relayStatus: async () => (await core.sharing.status()).relay,
    testRelay: () => core.sharing.testRelay(),
    refusedRecords: () => tables.outbox.poisoned(),
    retryRecord: (seq: number) => core.sharing.settlePoisoned(seq, 'retry'),
  };
}
