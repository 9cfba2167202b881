import './progress.css';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { BackgroundTaskRow } from './BackgroundTaskRow.tsx';
import { TodoList } from './TodoList.tsx';

/** What the agent has in hand: its to-do list until that is finished, and its work in the background. */
export function SessionProgress({ session: { id, todos, background } }: { session: Session }): ReactNode {
  const unfinished = todos?.some(({ status }) => status === 'pending' || status === 'active') ?? false;
  const listed = unfinished ? todos : undefined;
  if (!listed && !background) return null;
  return (
    <div className="session-progress">
      {listed && <TodoList todos={listed} />}
      {background && (
        <ul aria-label="Background work">
          {background.map((task) => (
            <BackgroundTaskRow key={task.id} sessionId={id} task={task} />
          ))}
        </ul>
      )}
    </div>
  );
}
