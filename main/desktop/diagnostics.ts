import { app } from 'electron';
import { readFile, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import type { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';

/** One text file for a bug report. Transcripts are left out, but a debug log holds what the agents said. */
export async function exportDiagnostics(core: Core, logFile: string, redactor: Redactor, file: string): Promise<void> {
  const { settings, agents, supervisor } = core;
  const { examineApp } = await import('./doctor.ts');
  const facts = {
    gatehouse: app.getVersion(),
    electron: process.versions.electron,
    system: `${process.platform} ${release()} ${process.arch}`,
    doctor: await examineApp(core, redactor),
    settings: settings.state,
    agents: agents.all().map(({ id, state, version, path, problem }) => ({ id, state, version, path, problem })),
    sessions: supervisor
      .all()
      .slice(-50)
      .map(({ id, agentId, mode, state, problem, updatedAt }) => ({
        id,
        agentId,
        mode,
        state,
        problem,
        updatedAt: new Date(updatedAt),
      })),
  };
  const withoutValues = (key: string, value: unknown): unknown => (key === 'env' && value ? Object.keys(value) : value);
  const logs = await Promise.all(
    [logFile.replace(/(\.\w+)?$/, '.old$1'), logFile].map((path) => readFile(path, 'utf8').catch(() => '')),
  );
  await writeFile(file, redactor.redact(`${JSON.stringify(facts, withoutValues, 2)}\n\n${logs.join('')}`), {
    mode: 0o600,
  });
}
