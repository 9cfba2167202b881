import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismissProblems, useProblems } from '../state/problems.ts';
import { Button } from './Button.tsx';
import { Note } from './Note.tsx';

export function Toasts(): ReactNode {
  const problems = useProblems((state) => state.problems);
  return (
    <div className="toasts">
      {problems.map((problem) => (
        <div key={problem.message} role="alert" className="toast">
          <Note level="error" problem={problem}>
            <Button
              look="quiet"
              icon={X}
              aria-label="Dismiss"
              onClick={() => dismissProblems((shown) => shown === problem)}
            />
          </Note>
        </div>
      ))}
    </div>
  );
}
