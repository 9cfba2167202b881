import './app.css';
import { type ReactNode, useEffect, useState } from 'react';
import { useShortcuts } from './commands/useShortcuts.ts';
import { Sidebar } from './sidebar/Sidebar.tsx';
import { fireAndForget } from './state/api.ts';
import { useApp } from './state/app.ts';

/** A window that is covered draws no frame. */
const MAX_PAINT_WAIT_MS = 300;

const afterPaint = (): Promise<void> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MAX_PAINT_WAIT_MS);
  });

/** The list of repositories is drawn first. Most of the code belongs to the workspace beside it. */
export function App(): ReactNode {
  const sidebar = useApp((app) => app.panes.sidebar);
  const [workspace, setWorkspace] = useState<ReactNode>();
  useShortcuts();
  useEffect(() => {
    void afterPaint().then(async () => {
      const { Workspace } = await import('./Workspace.tsx');
      setWorkspace(<Workspace />);
      fireAndForget('drawn');
    });
  }, []);
  return (
    <div className="app">
      {sidebar && <Sidebar />}
      {workspace}
    </div>
  );
}
