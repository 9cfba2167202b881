import { Fragment, type ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import type { StartupEntry } from '../../shared/trust.ts';
import { CodePanel } from '../action/ActionView.tsx';
import { useArmed } from '../requests/useArmed.ts';
import { repoName } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { type LaunchQuestion, useLaunchState } from './launch.ts';

const FILTERS_TEXT =
  'git runs these filters on the files whenever it compares, commits or checks them out, with your rights and outside the sandbox.';

interface Texts {
  title: string;
  sections: { text: string; entries?: StartupEntry[] }[];
  confirmLabel: string;
}

function textsFor(question: LaunchQuestion): Texts {
  if (question.kind === 'port-taken') {
    const text =
      'Another program listens there, such as a server that the agent or a terminal started. End it and run again, or move this worktree to another port.';
    return { title: `Port ${question.port} is taken`, sections: [{ text }], confirmLabel: 'Use another port' };
  }
  const name = repoName(question.folder);
  if (question.kind === 'busy') {
    return {
      title: `${name} already has ${question.sessionIds.length === 1 ? 'a running session' : plural(question.sessionIds.length, 'running session')}`,
      sections: [{ text: "Agents in one folder can overwrite each other's changes." }],
      confirmLabel: 'Start another session',
    };
  }
  const author = question.kind === 'filters' ? undefined : question.author;
  const title = author ? `Trust this pull request by ${author}?` : `Trust ${name}?`;
  if (question.kind === 'command') {
    const where = question.contained ? 'in the sandbox' : 'with your rights and without a sandbox';
    const text = `This runs the ${author ? "pull request's" : "repository's"} code, and that of its dependencies, ${where}. It does not pass the gate.`;
    return { title, sections: [{ text, entries: question.entries }], confirmLabel: 'Trust and run' };
  }
  const changed = question.changed ? [{ text: 'These have changed since you trusted them.' }] : [];
  if (question.kind === 'filters') {
    const sections = [...changed, { text: FILTERS_TEXT, entries: question.entries }];
    return { title, sections, confirmLabel: 'Trust and continue' };
  }
  const asked = [
    {
      text: `${question.agentName} runs what is below as it starts, with your rights and without passing the gate.`,
      entries: question.entries,
    },
    { text: FILTERS_TEXT, entries: question.filters },
  ];
  const sections = [...changed, ...asked.filter(({ entries }) => entries.length > 0)];
  return { title, sections, confirmLabel: 'Trust and launch' };
}

function ConfirmationDialog({
  question,
  reply,
}: {
  question: LaunchQuestion;
  reply: (agreed: boolean) => void;
}): ReactNode {
  const contentKey = 'fingerprint' in question ? question.fingerprint : question.kind;
  const armed = useArmed(contentKey);
  const { title, sections, confirmLabel } = textsFor(question);
  return (
    <Dialog
      label={title}
      className={'fingerprint' in question ? '' : 'narrow'}
      contentKey={contentKey}
      onDismiss={() => reply(false)}
    >
      <header>
        <h2>{title}</h2>
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="Details">
        {sections.map(({ text, entries = [] }) => (
          <Fragment key={text}>
            <p>{text}</p>
            {entries.map(({ file, label, content }, index) => (
              <CodePanel key={index} heading={`${file} · ${label}`} code={content} language={file.split('.').at(-1)} />
            ))}
          </Fragment>
        ))}
      </div>
      <footer>
        <span className="grow" />
        <Button onClick={() => reply(false)}>Cancel</Button>
        <Button
          variant="primary"
          aria-disabled={!armed}
          onClick={() => {
            if (armed) reply(true);
          }}
        >
          {confirmLabel}
        </Button>
      </footer>
    </Dialog>
  );
}

/** Asks for confirmation before a launch in a busy or untrusted folder, and before an untrusted filter or command runs. */
export function LaunchDialog(): ReactNode {
  const confirmation = useLaunchState((launching) => launching.confirmation);
  return confirmation && <ConfirmationDialog {...confirmation} />;
}
