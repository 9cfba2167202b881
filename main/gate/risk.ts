import { type Action, type Risk, RISK_LEVELS, type RiskLevel, type RiskReason } from '../../shared/action.ts';
import { isWithin } from '../common/paths.ts';
import { isSecret, runsLater } from './sensitive-paths.ts';

const SHELL_HAZARDS: [RegExp, RiskLevel, string][] = [
  [/\brm\s+(-\w*r\w*|--recursive)\b/i, 'high', 'Deletes folders and everything in them.'],
  [/\bgit\s+push\b[^;&|\n]{0,200}\s(--force\S*|-f\b|\+\S+)/, 'high', 'Overwrites history on the remote.'],
  [/\bgit\s+(reset\s+--hard|clean\s+-\w*f)/, 'high', 'Discards uncommitted work.'],
  [/\b(curl|wget)\b[^;&\n]{0,500}\|\s*(sudo\s+)?(ba|z)?sh\b/, 'critical', 'Runs whatever the download contains.'],
  [/\b(sudo|doas)\b/, 'high', "Runs with an administrator's rights."],
];

function shellReasons(command: string): RiskReason[] {
  return SHELL_HAZARDS.flatMap(([pattern, level, text]) => {
    const match = pattern.exec(command);
    return match ? [{ level, text, span: { start: match.index, end: match.index + match[0].length } }] : [];
  });
}

function reasonsFor(action: Action, targets: string[], folder: string): RiskReason[] {
  const when = (applies: boolean, level: RiskLevel, text: string): RiskReason[] => (applies ? [{ level, text }] : []);
  const outside = targets.some((path) => !isWithin(folder, path));
  switch (action.kind) {
    case 'shell':
      return shellReasons(action.command);
    case 'read':
      return [
        ...when(targets.some(isSecret), 'high', 'Reads a file that holds secrets.'),
        ...when(outside, 'medium', 'Reads outside the repository.'),
      ];
    case 'write':
      return [
        ...when(outside, 'high', 'Writes outside the repository.'),
        ...when(targets.some(runsLater), 'high', 'Changes a file that runs later without asking.'),
      ];
    default:
      return [];
  }
}

/** `targets` are the paths that the action names, before and after following links. */
export function assessRisk(action: Action, targets: string[], folder: string): Risk {
  const reasons = reasonsFor(action, targets, folder);
  const usual = action.kind === 'read' || action.kind === 'write' ? 'low' : 'medium';
  return { level: RISK_LEVELS.findLast((level) => reasons.some((reason) => reason.level === level)) ?? usual, reasons };
}
