import { z } from 'zod';
import type { AgentEvent } from '../adapter.ts';
import { known, text } from '../schemas.ts';
import { todoList, todoStatus } from '../todos.ts';
import type { ToolInput } from './wire.ts';

const entry = z.object({ id: text, subject: text, status: text.optional() });
const update = z.object({ taskId: text, subject: text.optional(), status: text.optional() });

export const isTodoTool = (name: string): boolean => /^(TodoWrite|Task(Create|Update|List))$/.test(name);

/** What a call that succeeded did to the to-do list. `result` is the tool's structured one. */
export function todoEvent(
  { id: callId, name, input }: { id: string; name: string; input: ToolInput },
  result: Record<string, unknown> = {},
): AgentEvent | undefined {
  switch (name) {
    case 'TodoWrite':
      return { type: 'todos', todos: todoList.catch([]).parse(input.todos), callId };
    case 'TaskList': {
      const tasks = known(entry).safeParse(result.tasks).data;
      const todos = tasks?.map(({ id, subject, status }) => ({ id, text: subject, status: todoStatus(status) }));
      return todos && { type: 'todos', todos, callId };
    }
    case 'TaskCreate': {
      const task = entry.safeParse(result.task).data;
      return task && { type: 'todo', id: task.id, change: { text: task.subject, status: 'pending' }, callId };
    }
    default: {
      const asked = update.safeParse(input).data;
      if (!asked || result.success === false) return undefined;
      const change = { text: asked.subject, status: asked.status === undefined ? undefined : todoStatus(asked.status) };
      return { type: 'todo', id: asked.taskId, change: asked.status === 'deleted' ? undefined : change, callId };
    }
  }
}
