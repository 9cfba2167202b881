// What an agent has in hand beside its transcript: its to-do list, and its work in the background.

export interface Todo {
  /** Only for an agent that changes its list one entry at a time. */
  id?: string;
  text: string;
  status: 'pending' | 'active' | 'done' | 'cancelled';
}

/** A command or a sub-agent that goes on after its call has returned. */
export interface BackgroundTask {
  /** The adapter's own. */
  id: string;
  kind: 'command' | 'subagent';
  label: string;
  since: number;
}

export function todoTally(todos: Todo[]): string {
  const wanted = todos.filter(({ status }) => status !== 'cancelled');
  return `${wanted.filter(({ status }) => status === 'done').length} of ${wanted.length} done`;
}
