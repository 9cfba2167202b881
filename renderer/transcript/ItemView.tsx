import { Brain, ChevronRight, CornerDownRight, ListChecks, MessageCircleQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Decision } from '../../shared/audit.ts';
import { sourceOf, splitMarkdown } from '../../shared/markdown-parts.ts';
import { MAX_ARCHIVE_BYTES } from '../../shared/sharing.ts';
import { plural } from '../../shared/text.ts';
import type {
  ContinuationItem,
  Item,
  PromptItem,
  QuestionItem,
  ReplyItem,
  SummaryItem,
  ThinkingItem,
  TurnItem,
} from '../../shared/transcript.ts';
import { TurnLinks } from '../changes/TurnLinks.tsx';
import { editDraft } from '../composer/drafts.ts';
import { Rewound } from '../session/Rewound.tsx';
import { EditMessageButton, ForkButton } from '../session/TurnActions.tsx';
import { invokeWithToast } from '../state/api.ts';
import { formatDuration, formatUsage, formatWhen } from '../ui/format.ts';
import { LongMarkdown } from '../ui/LongMarkdown.tsx';
import { Markdown } from '../ui/Markdown.tsx';
import { Note } from '../ui/Note.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { decisionLabel } from './decision-labels.ts';
import { useToggle, useTranscript } from './items.ts';
import { RunLine, useFolding } from './RunLine.tsx';
import { subagentOf } from './runs.ts';
import { exceedsLines, ShowAll } from './ShowAll.tsx';
import { ToolRow } from './ToolRow.tsx';
import { useFullItem } from './useFullItem.ts';

const PROMPT_LINES = 16;
const DELIVERY = {
  queued: 'Queued',
  taken: '',
  unconfirmed: 'The agent may not have received this',
  unsent: 'Not sent',
};
const TURN_ENDS = { completed: 'Finished in', interrupted: 'Interrupted after', failed: 'Failed after' };

async function restoreToComposer(seq: number): Promise<void> {
  const { sessionId = '' } = useTranscript.getState();
  const whole = await invokeWithToast('loadWholeItem', { sessionId, seq });
  const text = whole.ok && whole.value.kind === 'prompt' ? whole.value.text : '';
  editDraft(sessionId, (draft) => [draft, text].filter(Boolean).join('\n\n'));
}

function Prompt({ item }: { item: PromptItem }): ReactNode {
  const [all, toggle] = useToggle(`all:${item.seq}`, false);
  const { text } = useFullItem(item, all);
  return (
    <div className={`prompt ${item.automatic ? 'automatic' : ''}`}>
      {item.automatic && <small>Sent by Gatehouse</small>}
      <div className="prompt-bubble">
        <PlainText text={text} label="Your message" limit={all ? undefined : PROMPT_LINES} />
        {(item.clipped === true || exceedsLines(text, PROMPT_LINES)) && <ShowAll on={all} toggle={toggle} />}
        <EditMessageButton item={item} />
      </div>
      {!!item.images && <small>With {plural(item.images, 'image')}</small>}
      {DELIVERY[item.delivery] && (
        <small className={item.delivery}>
          {DELIVERY[item.delivery]}
          {item.delivery !== 'queued' && !item.automatic && (
            <>
              {' '}
              ·{' '}
              <button type="button" className="show-all" onClick={() => void restoreToComposer(item.seq)}>
                Put back in the composer
              </button>
            </>
          )}
        </small>
      )}
    </div>
  );
}

/** A streaming reply is rendered block by block, so that new text makes only the last block be parsed again. */
function Reply({ item }: { item: ReplyItem }): ReactNode {
  const [streamed] = useState(item.streaming);
  // A reference link (`[name]: url`) can be defined in another block, so a finished reply with one is rendered whole.
  const splitIntoBlocks = item.streaming || (streamed && !item.text.includes(']:'));
  const parts = splitIntoBlocks ? splitMarkdown(item, { soft: 1, hard: Infinity }) : [item];
  return (
    <div className="reply">
      {parts.map((part, index) => (
        <Markdown key={index} text={sourceOf(part)} />
      ))}
    </div>
  );
}

function Thinking({ item }: { item: ThinkingItem }): ReactNode {
  const [open, toggle] = useToggle(`open:${item.seq}`, false);
  const { text } = useFullItem(item, open);
  return (
    <>
      <button type="button" className="thinking-toggle" aria-expanded={open} onClick={toggle}>
        <Brain aria-hidden />
        {item.streaming ? 'Thinking…' : 'Thought'}
        <ChevronRight aria-hidden className="chevron" />
      </button>
      {open && (
        <div className="thinking">
          <PlainText text={text} label="Thinking" />
        </div>
      )}
    </>
  );
}

const answeredByPerson = ({ by, outcome }: Decision): boolean => by === 'person' && outcome !== 'withdrawn';

function questionStatus({ question, decision }: QuestionItem): string {
  if (!decision) return 'Waiting for you';
  if (!answeredByPerson(decision)) return decisionLabel(decision);
  if (decision.outcome === 'denied') return 'Declined';
  return question.kind === 'plan' ? 'Approved' : 'Answered';
}

function QuestionRow({ item }: { item: QuestionItem }): ReactNode {
  const [open, toggle] = useToggle(`open:${item.seq}`, false);
  const { question } = useFullItem(item, open);
  const { decision } = item;
  const isPlan = question.kind === 'plan';
  const Icon = isPlan ? ListChecks : MessageCircleQuestion;
  const topic = isPlan
    ? 'Plan'
    : (question.message ?? (question.kind === 'form' ? question.fields.map((field) => field.label).join(' ') : ''));

  const row = (
    <>
      <Icon aria-hidden />
      <span className="tool-verb question">{topic}</span>
      <span className="tool-status">{questionStatus(item)}</span>
      <ChevronRight aria-hidden className={`chevron ${isPlan ? '' : 'invisible'}`} />
    </>
  );
  return (
    <div className={`tool ${decision ? '' : 'waiting'}`}>
      {isPlan ? (
        <button type="button" className="tool-row" aria-expanded={open} onClick={toggle}>
          {row}
        </button>
      ) : (
        <div className="tool-row">{row}</div>
      )}
      {decision?.reason && answeredByPerson(decision) && <p className="tool-reason">{decision.reason}</p>}
      {isPlan && open && (
        <div className="tool-details plan">
          <LongMarkdown text={question.plan} />
        </div>
      )}
    </div>
  );
}

function TurnEnd({ item }: { item: TurnItem }): ReactNode {
  const parts = [`${TURN_ENDS[item.outcome]} ${formatDuration(item.durationMs)}`, formatUsage(item.usage)];
  if (item.imported) parts.push(formatWhen(item.at), 'Imported');
  return (
    <div className="turn-end">
      {parts.filter(Boolean).join(' · ')}
      <TurnLinks seq={item.seq} />
      <ForkButton seq={item.seq} />
    </div>
  );
}

function Summary({ item: { insight } }: { item: SummaryItem }): ReactNode {
  const decisions = Object.entries(insight.decisions).map(([outcome, count]) => `${count} ${outcome}`);
  return (
    <div className="turn-end">
      {[`Ended after ${plural(insight.turns, 'turn')}`, formatUsage(insight), ...decisions].filter(Boolean).join(' · ')}
    </div>
  );
}

function Continuation({ item: { archive } }: { item: ContinuationItem }): ReactNode {
  if (archive.droppedBytes === 0) return null;
  const message = `The copy that another session can continue from lacks the oldest ${plural(archive.droppedBytes, 'byte')}.`;
  const hint = `It holds at most ${MAX_ARCHIVE_BYTES / 2 ** 20} MiB. The transcript here is still whole.`;
  return <Note level="warning" problem={{ message, hint }} />;
}

function Content({ item, folder }: { item: Item; folder: string }): ReactNode {
  switch (item.kind) {
    case 'prompt':
      return <Prompt item={item} />;
    case 'reply':
      return <Reply item={item} />;
    case 'thinking':
      return <Thinking item={item} />;
    case 'tool':
      return <ToolRow item={item} folder={folder} />;
    case 'question':
      return <QuestionRow item={item} />;
    case 'notice':
      return <Note level={item.level} problem={item} />;
    case 'turn':
      return <TurnEnd item={item} />;
    case 'summary':
      return <Summary item={item} />;
    case 'archive':
      return <Continuation item={item} />;
  }
}

function Folded({ item, folder }: { item: Item; folder: string }): ReactNode {
  const { inRun, leads, shown } = useFolding(item.seq);
  return (
    <>
      {leads && <RunLine seq={item.seq} />}
      {shown && (
        <div className={inRun ? 'in-run' : undefined}>
          <Content item={item} folder={folder} />
        </div>
      )}
    </>
  );
}

function Attributed({ item, folder }: { item: Item; folder: string }): ReactNode {
  const subagent = subagentOf(item);
  const continues = useTranscript((transcript) => subagentOf(transcript.items.get(item.seq - 1)) === subagent);
  if (!subagent) return <Folded item={item} folder={folder} />;
  return (
    <div className="subagent">
      {!continues && (
        <div className="subagent-name">
          <CornerDownRight aria-hidden />
          Sub-agent: {subagent}
        </div>
      )}
      <Folded item={item} folder={folder} />
    </div>
  );
}

export function ItemView({ item, folder }: { item: Item; folder: string }): ReactNode {
  return (
    <Rewound seq={item.seq}>
      <Attributed item={item} folder={folder} />
    </Rewound>
  );
}
