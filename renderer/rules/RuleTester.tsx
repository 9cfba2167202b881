import { Check, Minus } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { GATE_MODES, type Mode } from '../../shared/session.ts';
import { RiskBadge } from '../requests/RiskBadge.tsx';
import { PLACE_BADGES } from '../sandbox/labels.ts';
import { modeName } from '../session/labels.ts';
import { invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Badge } from '../ui/Badge.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { Select } from '../ui/Select.tsx';
import { useRepoOptions } from './scope.ts';

const OUTCOMES = {
  allowed: { tone: 'good', children: 'Would run' },
  denied: { tone: 'danger', children: 'Would be denied' },
  person: { tone: 'warning', children: 'Would ask you' },
  guardian: { tone: 'accent', children: 'Would go to the guardian' },
} as const;

export function RuleTester(): ReactNode {
  const repos = useRepoOptions();
  const settings = useApp((app) => app.settings);
  const sandboxState = useApp((app) => app.sandbox.state);
  const [command, setCommand] = useState('');
  const [chosen, setChosen] = useState<string>();
  const [mode, setMode] = useState<Mode>('ask');
  const repoPath = chosen ?? repos[0]?.[0];
  const [explanation] = useLoaded(
    useCallback(
      () =>
        settings && sandboxState && repoPath && command.trim()
          ? invokeWithToast('explain', { command, repoPath, mode })
          : undefined,
      [command, repoPath, mode, settings, sandboxState],
    ),
    120,
  );
  return (
    <section aria-label="Try a command">
      <h2>Try a command{settings.values.sandbox.enabled && sandboxState === 'ready' && ', with the sandbox on'}</h2>
      <div className="card">
        <div className="card-row">
          <input
            className="field grow code"
            aria-label="Command"
            spellCheck={false}
            disabled={!repoPath}
            placeholder={repoPath ? 'npm test && git push. Nothing is run.' : 'Add a repository first'}
            value={command}
            onChange={({ target }) => setCommand(target.value)}
          />
          <Select label="Repository to try it in" value={repoPath ?? ''} options={repos} onChange={setChosen} />
          <Select
            label="Mode to try it in"
            value={mode}
            options={GATE_MODES.map((each) => [each, modeName(each)])}
            onChange={setMode}
          />
        </div>
        {explanation && (
          <div className="explanation" role="status">
            <div className="review-meta">
              <Badge {...OUTCOMES[explanation.outcome]} />
              {explanation.place && explanation.outcome !== 'denied' && <Badge {...PLACE_BADGES[explanation.place]} />}
              <RiskBadge level={explanation.risk.level} />
              <span>
                {[...new Set([explanation.why, ...explanation.risk.reasons.map(({ text }) => text)])].join(' ')}
              </span>
            </div>
            {explanation.parts.map(({ text, coveredBy }, index) => (
              <div key={index} className="explained-part">
                {coveredBy ? <Check aria-hidden /> : <Minus aria-hidden />}
                <code className="grow truncate">
                  <EscapedText text={text} />
                </code>
                <small>{coveredBy ? `Covered by ${coveredBy}` : 'Not covered'}</small>
              </div>
            ))}
          </div>
        )}
      </div>
    </section>
  );
}
