// What is in the form for a task. It outlasts the form, and its text also a reload and a restart.
import { create } from 'zustand';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import type { Mode } from '../../shared/session.ts';
import type { SetupEdits } from '../repo/RepoSetupFields.tsx';
import { fireAndForget, invoke } from '../state/api.ts';

const SAVE_AFTER_MS = 250;

export type Where = 'new' | 'branch' | 'pull' | 'here';

/** What makes sense in one repository alone. */
export interface PlaceChoices {
  branch?: string;
  base?: string;
  existing?: string;
  pull?: string;
  subfolder?: string;
  setup?: SetupEdits;
}

/** Whatever is absent has its default. */
export interface TaskDraft {
  text?: string;
  repoPath?: string;
  where: Where;
  places: Record<string, PlaceChoices | undefined>;
  agentId?: string;
  model?: string;
  effort?: string;
  planning?: boolean;
  mode?: Mode;
  sandbox?: boolean;
}

export const useTaskDraft = create<TaskDraft>(() => ({ where: 'new', places: {} }));

let timer: number | undefined;

export function saveText(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  const { text = '' } = useTaskDraft.getState();
  if (text.length <= MAX_PROMPT_CHARS) fireAndForget('saveTaskDraft', text);
}

export function editText(text: string): void {
  useTaskDraft.setState({ text });
  timer ??= window.setTimeout(saveText, SAVE_AFTER_MS);
}

export function choosePlace(repoPath: string, change: PlaceChoices): void {
  useTaskDraft.setState(({ places }) => ({ places: { ...places, [repoPath]: { ...places[repoPath], ...change } } }));
}

/** The stored text never replaces one that is being typed. */
export async function restoreText(): Promise<void> {
  const stored = await invoke('taskDraft');
  if (stored.ok) useTaskDraft.setState(({ text }) => ({ text: text ?? stored.value }));
}

/** The agent, its model and effort, and the sub-folder are offered again. The rest goes back to its default. */
export function taskStarted({ text = '', where }: TaskDraft, repoPath: string): void {
  const { text: now = '', places } = useTaskDraft.getState();
  editText(now.startsWith(text) ? now.slice(text.length) : now);
  saveText();
  useTaskDraft.setState({
    where: where === 'here' ? where : 'new',
    places: { ...places, [repoPath]: { subfolder: places[repoPath]?.subfolder } },
    mode: undefined,
    sandbox: undefined,
    planning: undefined,
  });
}

window.addEventListener('beforeunload', saveText);
