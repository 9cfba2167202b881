import './action.css';
import type { ReactNode } from 'react';
import { type Action, type Span } from '../../shared/action.ts';
import { hostAndPort } from '../../shared/sandbox.ts';
import { plural } from '../../shared/text.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { Highlighted } from '../ui/Highlighted.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { Diff } from './Diff.tsx';

const MAX_HIGHLIGHTED_CHARS = 15_000;

interface CodeProps {
  code: string;
  language?: string;
  heading?: string;
  marks?: Span[];
  limit?: number;
}

export function CodePanel({ code, language, heading, marks, limit }: CodeProps): ReactNode {
  const lines = code.trimEnd().split('\n');
  const shown = limit === undefined ? code : lines.slice(0, limit).join('\n');
  // Show the number of lines, or a long run of blank ones could hide the rest of a command.
  const length = lines.length > 3 && limit === undefined ? plural(lines.length, 'line') : undefined;
  return (
    <div className="panel">
      {(heading ?? length) && (
        <div className="panel-heading">
          <span className="grow">
            <EscapedText text={heading ?? ''} />
          </span>
          <span>{length}</span>
        </div>
      )}
      <div className="panel-code">
        {shown.length > MAX_HIGHLIGHTED_CHARS ? (
          <PlainText text={shown} label="Full text" exact />
        ) : (
          <Highlighted code={shown} language={language} marks={marks} exact />
        )}
      </div>
    </div>
  );
}

interface Props {
  action: Action;
  folder: string;
  marks?: Span[];
  /** The most lines to draw of each part. Without it, all of the action is shown. */
  limit?: number;
  /** Leave out the heading, for a row that names the action already. */
  hideHeading?: boolean;
}

export function ActionView({ action, folder, marks, limit, hideHeading }: Props): ReactNode {
  switch (action.kind) {
    case 'shell': {
      const heading = [...(action.cwd === folder ? [] : [`In ${action.cwd}`]), ...(action.notes ?? [])].join(' · ');
      return (
        <CodePanel
          code={action.command}
          language={action.dialect ?? 'bash'}
          heading={heading || undefined}
          marks={marks}
          limit={limit}
        />
      );
    }
    case 'write':
      return action.files.map((file, index) => (
        <Diff
          key={index}
          file={file}
          folder={folder}
          limit={limit}
          hideHeading={hideHeading && action.files.length === 1}
        />
      ));
    case 'read': {
      const { search, paths } = action;
      const heading =
        search &&
        `${search.namesOnly ? 'File names matching' : 'Lines matching'} ${search.pattern}${search.glob ? ` in ${search.glob}` : ''}, under`;
      return <CodePanel code={paths.join('\n')} heading={heading} limit={limit} />;
    }
    case 'url':
      return <CodePanel code={action.url} heading={URL.parse(action.url)?.host} limit={limit} />;
    case 'network': {
      const heading = `Connects to ${hostAndPort(action)}`;
      if (!action.command) return <CodePanel code={heading} />;
      return <CodePanel code={action.command} language="bash" heading={heading} limit={limit} />;
    }
    case 'mcp':
      return (
        <CodePanel
          code={action.args}
          language="json"
          heading={hideHeading ? undefined : `${action.server} · ${action.tool}`}
          limit={limit}
        />
      );
    case 'other':
      return (
        <CodePanel code={action.args} language="json" heading={hideHeading ? undefined : action.tool} limit={limit} />
      );
  }
}
