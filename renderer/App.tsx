import './app.css';
import type { ReactNode } from 'react';
import { AuditPage } from './audit/AuditPage.tsx';
import { Banners } from './Banners.tsx';
import { DropTarget } from './home/DropTarget.tsx';
import { Home } from './home/Home.tsx';
import { LaunchDialog } from './launch/LaunchDialog.tsx';
import { RepoPage } from './repo/RepoPage.tsx';
import { RulesPage } from './rules/RulesPage.tsx';
import { SessionPage } from './session/SessionPage.tsx';
import { SettingsPage } from './settings/SettingsPage.tsx';
import { SharingPage } from './sharing/SharingPage.tsx';
import { Sidebar } from './sidebar/Sidebar.tsx';

import { useApp } from './state/app.ts';

import { Fallible } from './ui/Fallible.tsx';

import { Toasts } from './ui/Toasts.tsx';

function Page(): ReactNode {
  const view = useApp((app) => app.view);
  const repo = useApp((app) => (view.kind === 'repo' ? app.repos.get(view.path) : undefined));
  const session = useApp((app) => (view.kind === 'session' ? app.sessions.get(view.id) : undefined));
  if (session) return <SessionPage key={session.id} session={session} />;
  if (repo) return <RepoPage repo={repo} />;
  if (view.kind === 'rules') return <RulesPage />;
  if (view.kind === 'sharing') return <SharingPage />;
  if (view.kind === 'audit') return <AuditPage sessionId={view.sessionId} />;
  return view.kind === 'settings' ? <SettingsPage /> : <Home />;
}

export function App(): ReactNode {
  const view = useApp((app) => app.view);
  return (
    <div className="app">
      <Sidebar />
      <main>
        <Banners />
        <Fallible key={JSON.stringify(view)}>
          <Page />
        </Fallible>
      </main>
      <LaunchDialog />
      <DropTarget />
      <Toasts />
    </div>
  );
}
