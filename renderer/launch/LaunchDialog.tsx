import type { ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import { CodePanel } from '../action/ActionView.tsx';
import { useArmed } from '../requests/useArmed.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { baseName } from '../ui/format.ts';
import { type LaunchQuestion, useLaunchState } from './launch.ts';

function textsFor(question: LaunchQuestion): { title: string; text: string; confirmLabel: string } {
  const name = baseName(question.folder);
  if (question.kind === 'busy') {
    return {
      title: `${name} already has ${question.sessionIds.length === 1 ? 'a running session' : plural(question.sessionIds.length, 'running session')}`,
      text: "Agents in one folder can overwrite each other's changes.",
      confirmLabel: 'Start another session',
    };
  }
  return {
    title: `Trust ${name}?`,
    text: `${question.changed ? 'These have changed since you trusted them. ' : ''}${question.agentName} runs what is below as it starts, with your rights and without passing the gate.`,
    confirmLabel: 'Trust and launch',
  };
}

function ConfirmationDialog({
  question,
  reply,
}: {
  question: LaunchQuestion;
  reply: (agreed: boolean) => void;
}): ReactNode {
  const armed = useArmed(question.kind);
  const { title, text, confirmLabel } = textsFor(question);
  return (
    <Dialog
      label={title}
      className={question.kind === 'busy' ? 'narrow' : ''}
      contentKey={question.kind}
      onDismiss={() => reply(false)}
    >
      <header>
        <h2>{title}</h2>
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="Details">
        <p>{text}</p>
        {question.kind === 'untrusted' &&
          question.entries.map(({ file, label, content }, index) => (
            <CodePanel key={index} heading={`${file} · ${label}`} code={content} language={file.split('.').at(-1)} />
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

/** Asks for confirmation before a launch in a busy or untrusted folder. */
export function LaunchDialog(): ReactNode {
  const confirmation = useLaunchState((launching) => launching.confirmation);
  return confirmation && <ConfirmationDialog {...confirmation} />;
}
