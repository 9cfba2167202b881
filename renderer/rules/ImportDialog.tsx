import { type ReactNode, useState } from 'react';
import type { ImportableRule } from '../../shared/rules.ts';
import { plural } from '../../shared/text.ts';
import { invokeWithToast } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { LazyPastEffect } from './LazyPastEffect.tsx';
import { LIST_BADGES, scopeName } from './scope.ts';

const load = (): ReturnType<typeof invokeWithToast<'importableRules'>> => invokeWithToast('importableRules');

export function ImportDialog({ close }: { close: () => void }): ReactNode {
  const [found] = useLoaded(load);
  const [excluded, setExcluded] = useState<ImportableRule[]>([]);
  const chosen = (found ?? []).filter((rule) => !rule.skipped && !excluded.includes(rule));
  return (
    <Dialog label="Import rules" onDismiss={close}>
      <header>
        <h2>Import your Claude Code rules</h2>
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="Rules found">
        <p className="muted">
          {found?.length === 0
            ? "There are none in your Claude Code settings, nor in a repository's own settings.local.json. Add rules here instead."
            : 'They will hold for every agent. Your Claude Code settings are not changed.'}
        </p>
        {found?.map((rule, index) => (
          <label key={index} className="importable" title={rule.file}>
            <input
              type="checkbox"
              disabled={!!rule.skipped}
              checked={chosen.includes(rule)}
              onChange={({ target }) =>
                setExcluded(target.checked ? excluded.filter((other) => other !== rule) : [...excluded, rule])
              }
            />
            <Badge {...LIST_BADGES[rule.list]} />
            <span className="grow">
              <code>
                <EscapedText text={rule.text} />
              </code>
              {rule.skipped && <small>{rule.skipped}</small>}
            </span>
            <small>{scopeName(rule.scope)}</small>
          </label>
        ))}
        {chosen.length > 0 && <LazyPastEffect rules={chosen.map(({ text, list, scope }) => ({ text, list, scope }))} />}
      </div>
      <footer>
        <span className="grow" />
        <Button onClick={close}>Cancel</Button>
        <Button
          variant="primary"
          disabled={chosen.length === 0}
          onClick={() =>
            void invokeWithToast('addRules', chosen).then(({ ok }) => {
              if (ok) close();
            })
          }
        >
          Import {plural(chosen.length, 'rule')}
        </Button>
      </footer>
    </Dialog>
  );
}
