// The window's state modules in plain Node, with stand-ins for the bridge and for the little of the DOM that they use.
import { onTestFinished, vi } from 'vitest';
import { contract } from '../../../shared/contract.ts';
import { NO_USAGE } from '../../../shared/session.ts';

export const ok = (value?: unknown) => ({ ok: true, value });
export const failure = (message: string) => ({ ok: false, problem: { message } });

export const session = (id: string, more = {}) => ({
  id,
  repoPath: '/code/shop',
  folder: '/code/shop',
  agentId: 'claude',
  mode: 'ask',
  state: 'idle',
  createdAt: 1,
  updatedAt: 1,
  usage: NO_USAGE,
  ...more,
});

export const repo = (name: string, more = {}) => ({ path: `/code/${name}`, name, origin: 'root', ...more });
export const request = (id: string, sessionId = 'a', openedAt = 1) => ({ kind: 'approval', id, sessionId, openedAt });
export const reply = (seq: number, text = '') => ({ kind: 'reply', seq, at: 1, text, streaming: false });

/** Two idle sessions, with `a` on screen. */
export const snapshot = (more = {}) =>
  ok(
    JSON.stringify({
      view: { kind: 'session', id: 'a' },
      terminals: [],
      panes: { sidebar: true, sidebarWidth: 264, changes: false, changesWidth: 500, split: false },
      repos: [repo('shop')],
      worktrees: [],
      sessions: [session('a'), session('b')],
      requests: [],
      agents: [{ id: 'claude', name: 'Claude Code', takesImages: true, capabilities: { resumesAs: 'claude' } }],
      problems: [],
      ...more,
    }),
  );

/** Lets promises and timers that are already due run. */
export const settle = () => vi.advanceTimersByTimeAsync(0);

function fakeMain() {
  const calls = [];
  const handlers = {};
  const listeners = [];
  return {
    /** What each method returns. One without a handler succeeds. */
    handlers,
    bridge: {
      onPush: (listener) => listeners.push(listener),
      async call(method, input) {
        contract[method].input.parse(input);
        calls.push({ method, input });
        return handlers[method]?.(input) ?? ok();
      },
    },
    push: (push) => listeners.forEach((listener) => listener(push)),
    inputsOf: (method: string) => calls.filter((call) => call.method === method).map(({ input }) => input),
    /** Leaves calls of this method unanswered until the returned function gives their result. */
    delay(method: string) {
      const { promise, resolve } = Promise.withResolvers();
      handlers[method] = () => promise;
      return async (result) => {
        resolve(result);
        await settle();
      };
    },
  };
}

class TextField {
  value = '';
  focus() {
    document.activeElement = this;
  }
}

const FRAME_MS = 16;

/** Loads the state modules afresh, on a fake clock, without connecting them. */
export async function loadWindow() {
  const main = fakeMain();
  vi.useFakeTimers().clearAllTimers();
  const globals = {
    window: Object.assign(new EventTarget(), { gatehouse: main.bridge, setTimeout }),
    document: Object.assign(new EventTarget(), { activeElement: null }),
    navigator: { userAgent: 'Linux' },
    HTMLTextAreaElement: TextField,
    HTMLInputElement: TextField,
    requestAnimationFrame: (draw) => setTimeout(draw, FRAME_MS),
    scheduler: { postTask: (task) => Promise.resolve().then(task) },
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  vi.resetModules();
  const modules = {
    ...(await import('../../../renderer/changes/changes.ts')),
    ...(await import('../../../renderer/changes/comments.ts')),
    ...(await import('../../../renderer/commands/commands.ts')),
    ...(await import('../../../renderer/commands/useShortcuts.ts')),
    ...(await import('../../../renderer/composer/drafts.ts')),
    ...(await import('../../../renderer/composer/focus.ts')),
    ...(await import('../../../renderer/composer/images.ts')),
    ...(await import('../../../renderer/composer/send.ts')),
    ...(await import('../../../renderer/launch/launch.ts')),
    ...(await import('../../../renderer/requests/attention.ts')),
    ...(await import('../../../renderer/sandbox/switching.ts')),
    ...(await import('../../../renderer/sidebar/rows.ts')),
    ...(await import('../../../renderer/state/api.ts')),
    ...(await import('../../../renderer/state/app.ts')),
    ...(await import('../../../renderer/state/connect.ts')),
    ...(await import('../../../renderer/state/dialogs.ts')),
    ...(await import('../../../renderer/state/mounted-dialogs.ts')),
    ...(await import('../../../renderer/state/toasts.ts')),
    ...(await import('../../../renderer/transcript/items.ts')),
    ...(await import('../../../renderer/transcript/pace.ts')),
  };
  return {
    ...modules,
    main,
    problems: () => modules.useToasts.getState().problems.map(({ message }) => message),
    notice: () => modules.useToasts.getState().notice,
    /** Focuses a new text field that holds this text. */
    typeInField(value: string) {
      const field = Object.assign(new TextField(), { value });
      field.focus();
      return field;
    },
    /** Registers a dialog around these fields, and returns the function that closes it. */
    mountDialog: (kind, ...fields) => modules.registerDialog({ contains: (node) => fields.includes(node) }, kind),
  };
}

/** A window that has loaded its snapshot. */
export async function openWindow(state = {}) {
  const ui = await loadWindow();
  ui.main.handlers.snapshot = () => snapshot(state);
  await ui.connect();
  return ui;
}
