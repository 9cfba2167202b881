import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedRule } from '../../shared/rules.ts';
import { plural } from '../../shared/text.ts';
import { invokeWithToast } from '../state/api.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { LIST_BADGES, scopeName } from './scope.ts';

export function RuleRow({ rule, onRevoked }: { rule: ListedRule; onRevoked: () => void }): ReactNode {
  const text = rule.scope.kind === 'session' ? rule.text.replace(/^exact:\w+ /, 'Exactly: ') : rule.text;
  return (
    <div className="card-row rule" role="group" aria-label={text}>
      <Badge {...LIST_BADGES[rule.list]} />
      <div className="grow">
        <code>
          <EscapedText text={text} />
        </code>
        {rule.fault && (
          <small className="error-text">
            {rule.fault} {rule.list === 'allow' ? 'It allows nothing.' : 'Until it is fixed, every call asks.'}
          </small>
        )}
      </div>
      {rule.scope.kind !== 'session' && <small className="truncate">{scopeName(rule.scope)}</small>}
      <small className="hits">{plural(rule.hits, 'hit')}</small>
      <Button
        variant="quiet"
        icon={X}
        aria-label={`Revoke ${text}`}
        onClick={() => void invokeWithToast('revokeRule', rule).then(onRevoked)}
      />
    </div>
  );
}
