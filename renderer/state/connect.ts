import type { Push, Snapshot } from '../../shared/contract.ts';
import { loadCheckpoints } from '../changes/changes.ts';
import { runCommand } from '../commands/commands.ts';
import { requestArrived, requestClosed, showRequest } from '../requests/attention.ts';
import { receiveItems } from '../transcript/items.ts';
import { bridge } from './api.ts';
import { useApp } from './app.ts';
import { closeDialog } from './dialogs.ts';
import { showProblem } from './toasts.ts';

function applyPush(push: Push): void {
  const app = useApp.getState();
  switch (push.kind) {
    case 'repos': {
      const repos = new Map(app.repos);
      for (const repo of push.changed) repos.set(repo.path, repo);
      for (const path of push.removed) repos.delete(path);
      return useApp.setState({ repos, scanning: push.scanning });
    }
    case 'session':
      return useApp.setState({ sessions: new Map(app.sessions).set(push.session.id, push.session) });
    case 'session-removed':
      return useApp.setState({ sessions: new Map([...app.sessions].filter(([id]) => id !== push.id)) });
    case 'worktrees':
      return useApp.setState({ worktrees: push.worktrees });
    case 'checkpoints':
      void loadCheckpoints(push.sessionId);
      return;
    case 'command':
      return runCommand(push.command);
    case 'reveal':
      return app.requests.filter(({ id }) => id === push.requestId).forEach(showRequest);
    case 'items':
      return receiveItems(push.sessionId, push.items);
    case 'request-opened':
      if (app.requests.some(({ id }) => id === push.request.id)) return;
      // This comes first, so that a request that has to wait is never drawn in a dialog, even for one frame.
      requestArrived(push.request);
      return useApp.setState({ requests: [...app.requests, push.request] });
    case 'request-closed':
      useApp.setState({ requests: app.requests.filter(({ id }) => id !== push.id) });
      return requestClosed(push.id);
    case 'agents':
      return useApp.setState({ agents: push.agents });
    case 'sandbox':
      return useApp.setState({ sandbox: push.status });
    case 'sandbox-offer':
      return useApp.setState({ sandboxOffer: push.state });
    case 'settings':
      return useApp.setState({ settings: push.settings });
    case 'storage':
      return useApp.setState({ storage: push.problem });
    case 'sharing':
      return useApp.setState({ sharing: push.status });
    case 'terminals':
      return useApp.setState({ terminals: push.panels });
    case 'view':
      return useApp.setState({ view: push.view });
    case 'quitting':
      // It would cover the reason for the wait.
      return closeDialog();
    case 'problem':
      return showProblem(push.problem);
  }
}

/** Loads main's state and follows its changes. Pushes that arrive before the snapshot are applied after it. */
export async function connect(): Promise<void> {
  let earlyPushes: Push[] | undefined = [];
  bridge.onPush((push) => (earlyPushes ? earlyPushes.push(push) : applyPush(push)));
  const snapshot = await bridge.call('snapshot', undefined);
  if (!snapshot.ok) throw new Error(snapshot.problem.message);
  const { repos, sessions, problems, ...rest } = JSON.parse(snapshot.value) as Snapshot;
  useApp.setState({
    ...rest,
    repos: new Map(repos.map((repo) => [repo.path, repo])),
    sessions: new Map(sessions.map((session) => [session.id, session])),
  });
  problems.forEach(showProblem);
  earlyPushes.forEach(applyPush);
  earlyPushes = undefined;
}
