import './sidebar.css';
import { ChartColumn, Radio, Scale, ScrollText, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands/commands.ts';
import { navigate, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { MOD } from '../ui/format.ts';
import { Logo } from '../ui/Logo.tsx';
import { Splitter } from '../ui/Splitter.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import { RepoTree } from './RepoTree.tsx';

const PAGES = [
  { kind: 'rules', icon: Scale, name: 'Rules' },
  { kind: 'audit', icon: ScrollText, name: 'Audit log' },
  { kind: 'usage', icon: ChartColumn, name: 'Usage' },
  { kind: 'sharing', icon: Radio, name: 'Sharing' },
  { kind: 'settings', icon: Settings, name: 'Settings' },
] as const;

function Backlog(): ReactNode {
  const { relay, hub } = useApp((app) => app.sharing);
  const waiting = relay.waiting + hub.waiting;
  const refused = relay.poisoned + hub.poisoned;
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
  const width = useApp((app) => app.panes.sidebarWidth);
  return (
    <nav className="sidebar" aria-label="Sidebar" style={{ width }}>
      <Splitter pane="sidebarWidth" label="Width of the sidebar" edge="right" min={220} max={420} />
      <div className="side-top">
        <button type="button" className="side-row brand" title="Overview" onClick={() => navigate({ kind: 'home' })}>
          <Logo size={20} />
          Gatehouse
        </button>
        <Button
          variant="quiet"
          icon={Search}
          aria-label="Find anything"
          title={`Find anything (${MOD} K)`}
          onClick={() => runCommand('palette')}
        />
      </div>
      <NeedsYou />
      <RepoTree />
      <div className="side-footer">
        {PAGES.map(({ kind, icon: Icon, name }) => (
          <button
            key={kind}
            type="button"
            className="side-row"
            title={name}
            aria-current={shown === kind ? 'page' : undefined}
            onClick={() => navigate({ kind })}
          >
            <Icon aria-hidden />
            <span className="page-name">{name}</span>
            {kind === 'sharing' && <Backlog />}
          </button>
        ))}
      </div>
    </nav>
  );
}
