import type { PendingRequest } from '../../shared/request.ts';
import { firstLine } from '../../shared/text.ts';
import { describeCall } from '../action/describe.ts';

/** One line, for lists and bars. */
export function summaryOf(request: PendingRequest, folder: string): string {
  if (request.kind === 'approval') {
    const { verb, subject } = describeCall(request.call, folder);
    return `${verb} ${subject}`;
  }
  const { question } = request;
  if (question.kind === 'plan') return 'Approve a plan';
  return firstLine(
    question.message ?? (question.kind === 'form' ? question.fields[0]?.label : undefined) ?? 'Answer a question',
    200,
  );
}

export function headingOf(request: PendingRequest, agentName: string): { kind: string; title: string } {
  if (request.kind === 'approval' && request.review)
    return {
      kind: 'Guardian review',
      title: `${agentName} ${request.afterTheFact ? 'was not allowed' : 'wants'} to ${describeCall(request.call, '').intent}`,
    };
  if (request.kind === 'approval')
    return { kind: 'Approval', title: `${agentName} wants to ${describeCall(request.call, '').intent}` };
  const { question } = request;
  if (question.kind === 'plan') return { kind: 'Approval', title: `${agentName} has a plan` };
  return {
    kind: 'Question',
    title: question.server ? `The MCP server ${question.server} asks` : `${agentName} has a question`,
  };
}
