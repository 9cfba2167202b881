import { ChevronDown, LoaderCircle, Play } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { AgentStatus } from '../../shared/agent.ts';
import type { Repo } from '../../shared/repo.ts';
import { reviewerWarning } from '../../shared/review.ts';
import type { Mode } from '../../shared/session.ts';
import { modeChoices, PLAN_HELP } from '../session/labels.ts';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuCheck, MenuChoices, MenuGroup, MenuItem, SubMenu } from '../ui/Menu.tsx';
import { launch, useLaunchState } from './launch.ts';
import { useSandboxOption } from './useSandboxOption.ts';

const UNAVAILABLE = {
  missing: 'Not installed',
  unusable: 'Needs attention',
  'signed-out': 'Not signed in',
  checking: undefined,
  ready: undefined,
};

interface AgentProps {
  agent: AgentStatus;
  repoPath: string;
  mode: Mode;
  sandbox: boolean;
  planning?: boolean;
}

function AgentOptions({ agent, ...target }: AgentProps): ReactNode {
  const { id: agentId, name, models, state, capabilities } = agent;
  const uncontained = target.sandbox && !capabilities.canSandbox ? 'No sandbox' : undefined;
  return (
    <SubMenu label={name} detail={UNAVAILABLE[state] ?? uncontained}>
      <MenuGroup>
        <MenuItem onSelect={() => launch({ ...target, agentId })}>Default model</MenuItem>
        {models.map((model) => (
          <MenuItem
            key={model.id}
            detail={model.description}
            onSelect={() => launch({ ...target, agentId, model: model.id })}
          >
            {model.name}
          </MenuItem>
        ))}
      </MenuGroup>
      {capabilities.ownReviewer && (
        <MenuGroup label="Mode">
          <MenuItem
            detail={`${reviewerWarning(capabilities).message}${target.sandbox ? ' It runs without the sandbox.' : ''}`}
            onSelect={() => launch({ ...target, agentId, mode: 'reviewer', sandbox: false })}
          >
            {capabilities.ownReviewer}
          </MenuItem>
        </MenuGroup>
      )}
    </SubMenu>
  );
}

function Options({ repo }: { repo: Repo }): ReactNode {
  const agents = useApp((app) => app.agents);
  const repoPath = repo.path;
  const { defaultMode, allowUnattended } = useApp((app) => app.settings.values);
  const [mode, setMode] = useState<Mode>(defaultMode);
  const [planning, setPlanning] = useState<true>();
  const option = useSandboxOption();
  const sandbox = option.checked;
  return (
    <>
      <MenuGroup label="Launch">
        {agents
          .filter((agent) => !agent.capabilities.scripted)
          .map((agent) => (
            <AgentOptions
              key={agent.id}
              agent={agent}
              repoPath={repoPath}
              mode={mode}
              sandbox={sandbox}
              planning={planning}
            />
          ))}
      </MenuGroup>
      <MenuGroup label="In this mode">
        <MenuChoices value={mode} choices={modeChoices(allowUnattended, sandbox)} onChange={setMode} stayOpen />
      </MenuGroup>
      <MenuGroup>
        <MenuCheck {...option}>Sandbox</MenuCheck>
        <MenuCheck checked={!!planning} detail={PLAN_HELP} onChange={(on) => setPlanning(on || undefined)}>
          Plan first
        </MenuCheck>
      </MenuGroup>
      <MenuGroup>
        <MenuItem onSelect={() => openDialog({ kind: 'task', repoPath, mode, sandbox, planning })}>New task…</MenuItem>
        {(repo.origin !== 'root' || repo.status?.kind === 'missing') && (
          <MenuItem onSelect={() => fireAndForget('removeRepo', repoPath)}>Remove from the list</MenuItem>
        )}
      </MenuGroup>
    </>
  );
}

/** Launches with the defaults; the menu beside it offers the rest. The sidebar's is the small one. */
export const LaunchButton = memo(function LaunchButton({ repo, small }: { repo: Repo; small?: boolean }): ReactNode {
  const inProgress = useLaunchState((launching) => launching.inProgress.includes(repo.path));
  const variant = small ? 'quiet' : 'primary';
  return (
    <span className="split-button">
      <Button
        variant={variant}
        icon={inProgress ? LoaderCircle : Play}
        className={inProgress ? 'busy' : undefined}
        aria-label={small ? `Launch ${repo.name}` : undefined}
        onClick={({ detail }) => {
          if (detail < 2) launch({ repoPath: repo.path });
        }}
      >
        {small ? undefined : 'New session'}
      </Button>
      <Menu
        side={small ? 'right' : undefined}
        trigger={
          <Button
            variant={variant}
            icon={ChevronDown}
            aria-label={small ? `Options for ${repo.name}` : 'Choose an agent and model'}
          />
        }
      >
        <Options repo={repo} />
      </Menu>
    </span>
  );
});
