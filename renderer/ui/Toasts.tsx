import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismissProblems, useToasts } from '../state/toasts.ts';
import { Button } from './Button.tsx';
import { Note } from './Note.tsx';

export function Toasts(): ReactNode {
  const { problems, notice } = useToasts();
  return (
    <div className="toasts">
      <div aria-live="polite">
        {notice && (
          <div className="toast notice">
            <Note level="info" problem={{ message: notice }} />
          </div>
        )}
      </div>
      {problems.map((problem) => (
        <div key={problem.message} role="alert" className="toast">
          <Note level="error" problem={problem}>
            <Button
              variant="quiet"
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
