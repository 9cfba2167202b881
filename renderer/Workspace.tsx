import type { ReactNode } from 'react';
import { Banners } from './Banners.tsx';
import { DropTarget } from './home/DropTarget.tsx';
import { Home } from './home/Home.tsx';
import { Overview } from './home/Overview.tsx';
import { LaunchDialog } from './launch/LaunchDialog.tsx';
import { OpenDialog } from './OpenDialog.tsx';
import { RepoPage } from './repo/RepoPage.tsx';
import { SessionPage } from './session/SessionPage.tsx';
import { useApp } from './state/app.ts';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { Toasts } from './ui/Toasts.tsx';
import { loadedLate } from './ui/loadedLate.tsx';

const AuditPage = loadedLate(async () => (await import('./audit/AuditPage.tsx')).AuditPage);
const RulesPage = loadedLate(async () => (await import('./rules/RulesPage.tsx')).RulesPage);
const SettingsPage = loadedLate(async () => (await import('./settings/SettingsPage.tsx')).SettingsPage);
const SharingPage = loadedLate(async () => (await import('./sharing/SharingPage.tsx')).SharingPage);
const UsagePage = loadedLate(async () => (await import('./usage/UsagePage.tsx')).UsagePage);

function Page(): ReactNode {
  const view = useApp((app) => app.view);
  const repo = useApp((app) => (view.kind === 'repo' ? app.repos.get(view.path) : undefined));
  const session = useApp((app) => (view.kind === 'session' ? app.sessions.get(view.id) : undefined));
  const hasSessions = useApp((app) =>
    app.sessions.values().some(({ archived, agentId }) => !archived && agentId !== 'demo'),
  );
  if (session) return <SessionPage key={session.id} session={session} />;
  if (repo) return <RepoPage repo={repo} />;
  if (view.kind === 'rules') return <RulesPage />;
  if (view.kind === 'sharing') return <SharingPage />;
  if (view.kind === 'usage') return <UsagePage />;
  if (view.kind === 'audit') return <AuditPage sessionId={view.sessionId} />;
  if (view.kind === 'settings') return <SettingsPage />;
  return hasSessions ? <Overview /> : <Home />;
}

export function Workspace(): ReactNode {
  const view = useApp((app) => app.view);
  return (
    <>
      <main>
        <Banners />
        <ErrorBoundary key={JSON.stringify(view)}>
          <Page />
        </ErrorBoundary>
        <Toasts />
      </main>
      <OpenDialog />
      <LaunchDialog />
      <DropTarget />
    </>
  );
}
