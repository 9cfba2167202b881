import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismissProblems, useProblems } from '../state/problems.ts';
import { Button } from './Button.tsx';
import { Note } from './Note.tsx';

export function Toasts(): ReactNode {
  const { problems, news } = useProblems();
  return (
    <div className="toasts">
      <div aria-live="polite">
        {news && (
          <div className="toast news">
            <Note level="info" problem={{ message: news }} />
          </div>
        )}
      </div>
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
