import './app.css';
import { type ReactNode, useEffect, useState } from 'react';
import { useShortcuts } from './commands/useShortcuts.ts';
import { Sidebar } from './sidebar/Sidebar.tsx';
import { fireAndForget } from './state/api.ts';
import { useApp } from './state/app.ts';

/** A covered window never paints, so the wait for a paint has a limit. */
const MAX_PAINT_WAIT_MS = 300;

const afterPaint = (): Promise<void> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MAX_PAINT_WAIT_MS);
  });

/** Draws the sidebar first. The workspace holds most of the code, so it is loaded after the first paint. */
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
