import { type ReactNode, useCallback } from 'react';
import type { RuleSuggestion } from '../../shared/rule-advice.ts';
import { ruleInWords } from '../../shared/rule-words.ts';
import { keyOfRule } from '../../shared/rules.ts';
import { plural } from '../../shared/text.ts';
import { fireAndForget, invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { LazyPastEffect } from './LazyPastEffect.tsx';
import { scopeName } from './scope.ts';

function Suggestion({ suggestion: { rule, spared } }: { suggestion: RuleSuggestion }): ReactNode {
  return (
    <div className="card-row suggestion" role="group" aria-label={`Suggested: ${rule.text}`}>
      <div className="grow">
        <p>
          Allow <EscapedText text={ruleInWords(rule.text)} />, in {scopeName(rule.scope)}
        </p>
        <small>
          <code>
            <EscapedText text={rule.text} />
          </code>{' '}
          would have allowed {plural(spared, 'call')} this week, and none that you denied.
        </small>
        <LazyPastEffect rules={[rule]} />
      </div>
      <Button aria-label={`Add ${rule.text}`} onClick={() => fireAndForget('addRules', [rule])}>
        Add
      </Button>
    </div>
  );
}

/** The few rules that would have spared the most prompts. */
export function Suggestions(): ReactNode {
  const settings = useApp((app) => app.settings);
  const [suggestions] = useLoaded(useCallback(() => settings && invokeWithToast('suggestRules'), [settings]));
  if (!suggestions?.length) return null;
  return (
    <section aria-label="Suggested rules">
      <h2>Suggested</h2>
      <div className="card">
        {suggestions.map((suggestion) => (
          <Suggestion key={keyOfRule(suggestion.rule)} suggestion={suggestion} />
        ))}
      </div>
    </section>
  );
}
