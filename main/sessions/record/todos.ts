import type { Todo } from '../../../shared/progress.ts';
import { firstLine } from '../../../shared/text.ts';
import type { AgentEvent } from '../../agents/adapter.ts';

// The list is part of the session's row, which is stored and sent at each change.
const MOST_TODOS = 100;
const TODO_CHARS = 300;

type TodoEvent = Extract<AgentEvent, { type: 'todos' | 'todo' }>;

function changed(todos: Todo[], event: TodoEvent): Todo[] {
  if (event.type === 'todos') return event.todos;
  const { id, change } = event;
  if (!change) return todos.filter((todo) => todo.id !== id);
  const merged = (todo: Todo): Todo => ({ id, text: change.text ?? todo.text, status: change.status ?? todo.status });
  if (todos.some((todo) => todo.id === id)) return todos.map((todo) => (todo.id === id ? merged(todo) : todo));
  // A new entry after a finished list begins the next one.
  const kept = todos.every(({ status }) => status === 'done') ? [] : todos;
  return change.text === undefined ? todos : [...kept, merged({ text: '', status: 'pending' })];
}

export const todosAfter = (todos: Todo[] = [], event: TodoEvent): Todo[] =>
  changed(todos, event)
    .slice(0, MOST_TODOS)
    .map((todo) => ({ ...todo, text: firstLine(todo.text, TODO_CHARS) }));
