import type { ReactNode } from 'react';

export function ShowAll({ on, toggle }: { on: boolean; toggle: () => void }): ReactNode {
  return (
    <button type="button" className="show-all" aria-expanded={on} onClick={toggle}>
      {on ? 'Show less' : 'Show all'}
    </button>
  );
}

export function exceedsLines(text: string | undefined, limit: number): boolean {
  return text !== undefined && text.trimEnd().split('\n', limit + 1).length > limit;
}
