import type { ReactNode } from 'react';
import { Listing } from '../ui/FormDialog.tsx';
import { PlainText } from '../ui/PlainText.tsx';

/** What removing a worktree would lose, under a title for each kind. */
export function LeftoverLists({ lists }: { lists: (readonly [title: string, lines: string[]])[] }): ReactNode {
  return lists.map(([title, lines]) => (
    <div key={title} className="labelled">
      <strong>{title}</strong>
      <Listing label={title}>
        <PlainText text={lines.join('\n')} label={title} exact />
      </Listing>
    </div>
  ));
}
