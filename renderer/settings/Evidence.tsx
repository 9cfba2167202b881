import './evidence.css';
import type { ReactNode } from 'react';

/** Raw text under a row, folded away until it is wanted. */
export function Evidence({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <details className="evidence">
      <summary>{label}</summary>
      <pre>{text}</pre>
    </details>
  );
}
