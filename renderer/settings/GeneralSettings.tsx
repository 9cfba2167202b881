import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { capitalised } from '../ui/format.ts';
import { SelectSetting, SwitchSetting, TextSetting } from './controls.tsx';

const THEMES = ['system', 'light', 'dark'].map((value) => ({ value, label: capitalised(value) }));

export function GeneralSettings({ values }: { values: Settings }): ReactNode {
  return (
    <section>
      <h2>On this computer</h2>
      <div className="card">
        <SelectSetting label="Theme" setting={['theme']} value={values.theme} options={THEMES} />
        <SwitchSetting
          label="Notifications"
          help="When something needs you and the window is not in front."
          setting={['notifications']}
          value={values.notifications}
        />
        <TextSetting label="Editor" setting={['editor']} value={values.editor ?? ''} placeholder="code, cursor, zed…" />
        <TextSetting label="Terminal" setting={['terminal']} value={values.terminal ?? ''} placeholder="The system's" />
        <TextSetting label="Folder for worktrees" setting={['worktreeRoot']} value={values.worktreeRoot} />
      </div>
    </section>
  );
}
