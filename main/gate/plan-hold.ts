// While a session plans, the agent may only read. No rule, mode or sandbox lets anything else through.
import { type Action, isHazard } from '../../shared/action.ts';
import { analyse } from './policy/analysis.ts';
import { isBookkeeping } from './policy/bookkeeping.ts';
import type { Part } from './policy/parts.ts';
import { isGitHubRead } from './policy/rules/read-github.ts';
import { type PolicyContext, type Ruling, Rulings } from './policy/ruling.ts';
import { isChange } from './policy/sandboxed/file-access.ts';

const HELD = 'The session is planning: only reading is allowed until a plan is accepted.';
const UNKNOWN_TOOL = 'The session is planning, and Gatehouse cannot tell whether this tool only reads.';
const WEB_SEARCH = /^web_?search$/i;

function reads(part: Part): boolean {
  if (part.kind === 'write' || part.files.some(isChange)) return false;
  return part.harmless || (part.kind === 'command' && isGitHubRead(part));
}

async function effectOf(action: Action, { workspace }: PolicyContext): Promise<'reads' | 'changes' | 'unknown'> {
  // A connection is made by a command that was let through earlier.
  if (action.kind === 'read' || action.kind === 'url' || action.kind === 'network') return 'reads';
  if (action.kind === 'write') return 'changes';
  if (action.kind === 'other' && (isBookkeeping(action) || WEB_SEARCH.test(action.tool))) return 'reads';
  if (action.kind === 'other' && action.purpose) return 'changes';
  const { parts, unclear } = await analyse(action, workspace);
  if (action.kind === 'shell') return !unclear && parts.every(reads) ? 'reads' : 'changes';
  const changes = parts.some(({ elsewhere, reasons }) => elsewhere || reasons.some(({ level }) => isHazard(level)));
  return changes ? 'changes' : 'unknown';
}

/** What becomes of the policy's ruling while the session plans. It is never more lenient. */
export async function holdToReading(action: Action, ruling: Ruling, context: PolicyContext): Promise<Ruling> {
  if (ruling.kind === 'decided' && ruling.outcome !== 'allowed') return ruling;
  const effect = await effectOf(action, context);
  if (effect === 'reads') return ruling;
  const { risk, coverage, place, outside } = ruling;
  const rulings = new Rulings({ risk, coverage, place, outside }, context.mode);
  return effect === 'changes' ? rulings.decided('denied', 'gatehouse', HELD) : rulings.toPerson(UNKNOWN_TOOL);
}
