import './settings.css';
import { FileBraces, FolderPlus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { AgentList } from '../home/AgentList.tsx';
import { AgentLimits } from '../session/AgentLimits.tsx';
import { fireAndForget } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { fromHome } from '../ui/format.ts';
import { CheckpointSettings } from './CheckpointSettings.tsx';
import { changeSetting, SelectSetting, SwitchSetting, TextSetting } from './controls.tsx';
import { DoctorSettings } from './DoctorSettings.tsx';
import { GeneralSettings } from './GeneralSettings.tsx';
import { GuardianSettings } from './GuardianSettings.tsx';
import { SandboxSettings } from './SandboxSettings.tsx';
import { SupervisionSettings } from './SupervisionSettings.tsx';

function ScanFolderSettings({ roots }: { roots: string[] }): ReactNode {
  return (
    <section>
      <div className="section-heading">
        <h2 className="grow">Folders to scan</h2>
        <Button variant="quiet" icon={FolderPlus} onClick={() => fireAndForget('chooseFolders')}>
          Add…
        </Button>
      </div>
      <div className="card">
        {roots.length === 0 && <p className="card-row muted">None yet. Add the folder that holds your repositories.</p>}
        {[...new Set(roots)].map((root) => (
          <div key={root} className="card-row">
            <code className="grow truncate">{root}</code>
            <Button
              variant="quiet"
              icon={X}
              aria-label={`Remove ${root}`}
              onClick={() =>
                changeSetting(
                  ['roots'],
                  roots.filter((other) => other !== root),
                )
              }
            />
          </div>
        ))}
      </div>
    </section>
  );
}

function NewSessionSettings({ values }: { values: Settings }): ReactNode {
  const agents = useApp((app) => app.agents);
  const modes = [
    { value: 'ask', label: 'Ask' },
    { value: 'guarded', label: 'Guarded' },
    { value: 'unattended', label: 'Unattended', disabled: !values.allowUnattended },
  ];
  return (
    <section>
      <h2>New sessions</h2>
      <div className="card">
        <SelectSetting
          label="Default agent"
          setting={['defaultAgent']}
          value={values.defaultAgent}
          options={agents.map(({ id, name }) => ({ value: id, label: name }))}
        />
        <SelectSetting label="Default mode" setting={['defaultMode']} value={values.defaultMode} options={modes} />
        <SwitchSetting
          label="Allow Unattended mode"
          help="The gate answers for you: it allows routine calls, denies risky ones and records all of them."
          setting={['allowUnattended']}
          value={values.allowUnattended}
        />
        <SwitchSetting
          label="Require a git repository"
          help="Without git, there is no way back from an agent's edits."
          setting={['requireGit']}
          value={values.requireGit}
        />
        <TextSetting label="Most sessions at once" setting={['maxConcurrent']} value={values.maxConcurrent} />
      </div>
    </section>
  );
}

export function SettingsPage(): ReactNode {
  const { values, file, problem } = useApp((app) => app.settings);
  const home = useApp((app) => app.home);
  const version = useApp((app) => app.version);
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Settings</h1>
          <p className="meta">
            <span>{fromHome(file, home)}</span>
            <span>Gatehouse {version}</span>
          </p>
        </div>
        <Button icon={FileBraces} onClick={() => fireAndForget('openSettingsFile')}>
          Edit the file
        </Button>
      </header>
      <div className="page">
        <div className="page-column">
          <fieldset className="settings-fields" disabled={problem !== undefined}>
            <ScanFolderSettings roots={values.roots} />
            <SandboxSettings sandbox={values.sandbox} />
            <NewSessionSettings values={values} />
            <GeneralSettings values={values} />
            <CheckpointSettings megabytes={values.checkpointMegabytes} />
            <GuardianSettings guardian={values.guardian} />
            <SupervisionSettings values={values} />
            <AgentList>
              {({ id, models, ...agent }) => (
                <div className="agent-settings">
                  <SelectSetting
                    label="Model"
                    setting={['agents', id, 'model']}
                    value={values.agents[id]?.model ?? ''}
                    options={[
                      { value: '', label: "The agent's default" },
                      ...models.map((model) => ({ value: model.id, label: model.name })),
                    ]}
                  />
                  <TextSetting
                    label="Path"
                    setting={['agents', id, 'path']}
                    value={values.agents[id]?.path ?? ''}
                    placeholder="Search PATH"
                  />
                  <AgentLimits agent={{ id, models, ...agent }} />
                </div>
              )}
            </AgentList>
          </fieldset>
          <DoctorSettings />
        </div>
      </div>
    </>
  );
}
