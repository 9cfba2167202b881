import { ChevronRight, ListTodo } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Todo, todoTally } from '../../shared/progress.ts';
import { useToggle } from '../transcript/items.ts';
import { Checklist } from './Checklist.tsx';

/** The agent's to-do list as it is now. Folded, it names the step in hand. */
export function TodoList({ todos }: { todos: Todo[] }): ReactNode {
  const [open, toggle] = useToggle('todos', false);
  const next = todos.find(({ status }) => status === 'active') ?? todos.find(({ status }) => status === 'pending');
  return (
    <section aria-label="To-do list">
      <button type="button" className="progress-row" aria-expanded={open} onClick={toggle}>
        <ListTodo aria-hidden />
        <span className="grow truncate">{open || !next ? 'To-do list' : next.text}</span>
        <small>{todoTally(todos)}</small>
        <ChevronRight aria-hidden className="chevron" />
      </button>
      {open && <Checklist todos={todos} />}
    </section>
  );
}
