import { type ReactNode, useId } from 'react';
import type { ApprovalRequest } from '../../shared/request.ts';
import { isHazard } from '../../shared/action.ts';
import { repoName } from '../state/app.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { MOD } from '../ui/format.ts';
import type { AnswerProps } from './answer-props.ts';
import { grantWords } from './grant-words.ts';
import { reachesRegistry } from './registries.ts';
import type { RuleDraft } from './rule-draft.ts';
import { ShortcutButton } from './ShortcutButton.tsx';

const BUTTONS = {
  once: { label: 'Allow once', keys: `${MOD} ↵`, shortcut: 'enter' },
  session: { label: 'Allow for session', keys: `${MOD} ⇧ ↵`, shortcut: 'shift+enter' },
  always: { label: 'Always allow', keys: `${MOD} ⇧ A`, shortcut: 'shift+a' },
};
type Scope = keyof typeof BUTTONS;

/** None when the person should stop and think. */
function suggestedScope({ call, risk, review, grantable }: ApprovalRequest): Scope | undefined {
  if (isHazard(risk.level) || review) return undefined;
  return grantable && reachesRegistry(call.action) ? 'always' : 'once';
}

interface Props extends AnswerProps {
  request: ApprovalRequest;
  repoPath: string;
  draft: RuleDraft;
}

export function AllowButtons({ request, repoPath, draft, armed, answer }: Props): ReactNode {
  const id = useId();
  const { rules, everywhere, fault } = draft;
  const words = grantWords(request, draft, repoName(repoPath));
  const possible = { once: true, session: !fault, always: !fault && rules.length > 0 };
  const scopes: Scope[] = request.grantable ? ['once', 'session', 'always'] : ['once'];
  return (
    <div className="allow-buttons">
      {scopes.map((scope) => (
        <ShortcutButton
          key={scope}
          variant={scope === suggestedScope(request) ? 'primary' : 'plain'}
          keys={BUTTONS[scope].keys}
          shortcut={BUTTONS[scope].shortcut}
          aria-describedby={`${id}-${scope}`}
          aria-disabled={!armed || !possible[scope]}
          onClick={() => {
            if (possible[scope])
              answer(scope === 'once' ? { kind: 'allow', scope } : { kind: 'allow', scope, rules, everywhere });
          }}
        >
          <span>{BUTTONS[scope].label}</span>
          <span id={`${id}-${scope}`} className="grant" aria-hidden>
            <EscapedText text={words[scope]} />
          </span>
        </ShortcutButton>
      ))}
    </div>
  );
}
