import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Hint({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

interface Props {
  level: keyof typeof ICONS;
  problem: Problem;
  banner?: boolean;
  /** Buttons. */
  children?: ReactNode;
}

/** What happened and what to do next. */
export function Note({ level, problem: { message, hint, detail }, banner, children }: Props): ReactNode {
  const Icon = ICONS[level];
  return (
    <div className={`note ${level} ${banner ? 'banner' : ''}`} role={banner ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="note-text">
        <strong>{message}</strong>
        {hint && (
          <p>
            <Hint text={hint} />
          </p>
        )}
        {detail && <pre tabIndex={0}>{detail}</pre>}
      </div>
      {children}
    </div>
  );
}
