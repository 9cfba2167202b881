import './sidebar.css';
import { Scale, ScrollText, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { go, useApp } from '../state/app.ts';
import { Logo } from '../ui/Logo.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import { RepoTree } from './RepoTree.tsx';

const PAGES = [
  { kind: 'rules', icon: Scale, name: 'Rules' },
  { kind: 'audit', icon: ScrollText, name: 'Audit log' },
  { kind: 'settings', icon: Settings, name: 'Settings' },
] as const;

export function Sidebar(): ReactNode {
  const shown = useApp((app) => app.view.kind);
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <button type="button" className="side-row brand" onClick={() => go({ kind: 'home' })}>
        <Logo size={20} />
        Gatehouse
      </button>
      <NeedsYou />
      <RepoTree />
      <div className="side-foot">
        {PAGES.map(({ kind, icon: Icon, name }) => (
          <button
            key={kind}
            type="button"
            className="side-row"
            aria-current={shown === kind ? 'page' : undefined}
            onClick={() => go({ kind })}
          >
            <Icon aria-hidden />
            {name}
          </button>
        ))}
      </div>
    </nav>
  );
}
