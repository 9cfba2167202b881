import './progress.css';
import { Circle, CircleCheck, CircleDot, CircleSlash, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Todo } from '../../shared/progress.ts';
import { directionOf } from '../ui/direction.ts';

const STATUSES: Record<Todo['status'], { icon: LucideIcon; label: string }> = {
  pending: { icon: Circle, label: 'To do' },
  active: { icon: CircleDot, label: 'In progress' },
  done: { icon: CircleCheck, label: 'Done' },
  cancelled: { icon: CircleSlash, label: 'Cancelled' },
};

export function Checklist({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ul className="checklist">
      {todos.map(({ text, status }, index) => {
        const { icon: Icon, label } = STATUSES[status];
        return (
          <li key={index} className={status}>
            <Icon role="img" aria-label={label} />
            <span dir={directionOf(text)}>{text}</span>
          </li>
        );
      })}
    </ul>
  );
}
