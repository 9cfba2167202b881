import type { ApprovalRequest, PendingRequest } from '../../shared/request.ts';
import { firstLine } from '../../shared/text.ts';
import { commandInShort, describeCall } from '../action/describe.ts';

/** One line, for lists and bars. */
export function summaryOf(request: PendingRequest, folder: string): string {
  if (request.kind === 'approval') {
    const { verb, subject } = describeCall(request.call, folder);
    return `${verb}${request.outside ? ' outside the sandbox:' : ''} ${subject}`;
  }
  const { question } = request;
  if (question.kind === 'plan') return 'Approve a plan';
  return firstLine(
    question.message ?? (question.kind === 'form' ? question.fields[0]?.label : undefined) ?? 'Answer a question',
    200,
  );
}

interface Heading {
  kind: string;
  /** The command that the title is about. It comes first, set as code. */
  command?: string;
  title: string;
}

const HEADING_COMMAND_CHARS = 48;

function approvalHeading({ call, review, afterTheFact, outside }: ApprovalRequest, agentName: string): Heading {
  const kind = review ? 'Guardian review' : 'Approval';
  const { intent } = describeCall(call, '');
  const wish = `${review && afterTheFact ? 'was not allowed' : 'wants'} to ${intent}${outside ? ' outside the sandbox' : ''}`;
  if (call.action.kind !== 'network') return { kind, title: `${agentName} ${wish}` };
  const { command } = call.action;
  return command
    ? { kind, command: commandInShort(command, HEADING_COMMAND_CHARS), title: wish }
    : { kind, title: `A command ${wish}` };
}

export function headingOf(request: PendingRequest, agentName: string): Heading {
  if (request.kind === 'approval') return approvalHeading(request, agentName);
  const { question } = request;
  if (question.kind === 'plan') return { kind: 'Approval', title: `${agentName} has a plan` };
  return {
    kind: 'Question',
    title: question.server ? `The MCP server ${question.server} asks` : `${agentName} has a question`,
  };
}
