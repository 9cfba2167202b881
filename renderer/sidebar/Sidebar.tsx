import './sidebar.css';
import { Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { go, useApp } from '../state/app.ts';
import { Logo } from '../ui/Logo.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import { RepoTree } from './RepoTree.tsx';

export function Sidebar(): ReactNode {
  const kind = useApp((app) => app.view.kind);
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <button type="button" className="side-row brand" onClick={() => go({ kind: 'home' })}>
        <Logo size={20} />
        Gatehouse
      </button>
      <NeedsYou />
      <RepoTree />
      <div className="side-foot">
        <button
          type="button"
          className="side-row"
          aria-current={kind === 'settings' ? 'page' : undefined}
          onClick={() => go({ kind: 'settings' })}
        >
          <Settings aria-hidden />
          Settings
        </button>
      </div>
    </nav>
  );
}
