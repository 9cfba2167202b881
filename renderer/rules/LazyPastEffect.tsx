import { type ReactNode, useState } from 'react';
import type { RuleRef } from '../../shared/rules.ts';
import { PastEffect } from './PastEffect.tsx';

/** Judging a month of calls takes a while, so it waits for a click. */
export function LazyPastEffect({ rules }: { rules: RuleRef[] }): ReactNode {
  const [wanted, setWanted] = useState(false);
  if (wanted) return <PastEffect rules={rules} unfolded />;
  return (
    <button type="button" className="text-button" onClick={() => setWanted(true)}>
      Show the past calls that would change
    </button>
  );
}
