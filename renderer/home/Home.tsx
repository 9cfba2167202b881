import './home.css';
import { FolderPlus, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { launchDemo } from '../launch/launch.ts';
import { SandboxChoice } from '../sandbox/SandboxChoice.tsx';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Logo } from '../ui/Logo.tsx';
import { AgentList } from './AgentList.tsx';

export function Home(): ReactNode {
  const hasRepos = useApp((app) => [...app.repos.values()].some((repo) => repo.origin !== 'demo'));
  return (
    <div className="page">
      <div className="page-column home">
        <header>
          <Logo size={44} />
          <h1>Welcome to Gatehouse</h1>
          <p>
            It launches coding agents in your repositories and passes every tool call through one gate, where you have
            the last word.
          </p>
        </header>
        <section>
          <h2>Get started</h2>
          <div className="card">
            <div className="card-row">
              <div className="grow">
                <strong>{hasRepos ? 'Launch an agent' : 'Where is your code?'}</strong>
                <small>
                  {hasRepos
                    ? 'Press the play button beside a repository. You can add more folders at any time.'
                    : 'Choose a repository or a folder of them, or drop one on this window.'}
                </small>
              </div>
              <Button
                variant={hasRepos ? 'plain' : 'primary'}
                icon={FolderPlus}
                onClick={() => fireAndForget('chooseFolders')}
              >
                Choose folders…
              </Button>
            </div>
            <SandboxChoice />
            <div className="card-row">
              <div className="grow">
                <strong>See the gate at work</strong>
                <small>A scripted agent edits a throw-away repository. It needs no CLI and no account.</small>
              </div>
              <Button icon={Play} onClick={launchDemo}>
                Try the demo
              </Button>
            </div>
          </div>
        </section>
        <AgentList />
      </div>
    </div>
  );
}
