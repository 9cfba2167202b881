import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { useApp } from '../state/app.ts';
import { SelectSetting, TextSetting } from './controls.tsx';

export function GuardianSettings({ guardian }: Pick<Settings, 'guardian'>): ReactNode {
  const reviewers = useApp((app) => app.agents).filter(({ capabilities }) => capabilities.canReview);
  return (
    <section>
      <h2>Guardian</h2>
      <div className="card">
        <SelectSetting
          label="Reviewer"
          help="In Guarded mode it gets your latest messages and each call that no rule covers. Its account pays."
          setting={['guardian', 'agent']}
          value={guardian.agent ?? ''}
          options={[
            { value: '', label: 'The first that is signed in' },
            ...reviewers.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
        <TextSetting
          label="Reviewer's model"
          setting={['guardian', 'model']}
          value={guardian.model ?? ''}
          placeholder="Automatic"
        />
        <TextSetting
          label="Seconds to wait for a review"
          setting={['guardian', 'timeoutSeconds']}
          value={guardian.timeoutSeconds}
        />
      </div>
    </section>
  );
}
