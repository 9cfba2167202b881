import './sidebar.css';
import { Radio, Scale, ScrollText, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { go, useApp } from '../state/app.ts';
import { Logo } from '../ui/Logo.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import { RepoTree } from './RepoTree.tsx';

const PAGES = [
  { kind: 'rules', icon: Scale, name: 'Rules' },
  { kind: 'audit', icon: ScrollText, name: 'Audit log' },
  { kind: 'sharing', icon: Radio, name: 'Sharing' },
  { kind: 'settings', icon: Settings, name: 'Settings' },
] as const;

function Backlog(): ReactNode {
  const { relay, hub } = useApp((app) => app.sharing);
  const [waiting, refused] = [relay.waiting + hub.waiting, relay.poisoned + hub.poisoned];
  const paused = relay.state === 'paused' || hub.state === 'paused';
  const words = [
    paused && 'paused',
    waiting > 0 && `${waiting.toLocaleString('en-US')} waiting`,
    refused > 0 && `${refused} refused`,
  ];
  return <small className="backlog truncate">{words.filter(Boolean).join(' · ')}</small>;
}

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
            {kind === 'sharing' && <Backlog />}
          </button>
        ))}
      </div>
    </nav>
  );
}
