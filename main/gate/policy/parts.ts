import type { RiskReason, Span } from '../../../shared/action.ts';
import type { Invocation } from './shell/line.ts';
import type { FileUse } from './shell/file-use.ts';
import type { Unseen } from './shell/words.ts';
import type { ToolInput } from './tool-input.ts';
import type { Target } from './workspace-files.ts';

export interface FileAccess {
  use: FileUse['use'];
  target: Target;
  /** True when it is read as part of a search of its folder. */
  reached?: boolean;
  /** True for a folder that is searched or changed as a whole, and whose files are not listed one by one. */
  whole?: boolean;
  /** True when it is read in search of a pattern. */
  searched?: boolean;
}

/** The smallest thing that a rule can cover. A call is allowed only if all of its parts are. */
export type Part = {
  span?: Span;
  /** Every file that it names or reaches. */
  files: FileAccess[];
  reasons: RiskReason[];
  /** On the built-in list, provided that its files may be read. */
  harmless: boolean;
  /** True when the rule for another part covers it. */
  coveredByWrapper?: boolean;
  /** True when it changes something beyond this session, which Unattended never does without a rule. */
  elsewhere?: boolean;
} &
  /** `inner` are the parts that it runs as a wrapper. */
  (
    | { kind: 'command'; invocation: Invocation; filesUnknown: boolean; inner: Part[] }
    /** `by` is the cmdlet that writes the file. */
    | { kind: 'read' | 'write'; target: Target; by?: Invocation }
    | { kind: 'url'; url: string }
    | { kind: 'network'; host: string; port: number }
    | { kind: 'mcp'; server: string; tool: string }
    | { kind: 'tool'; name: string; input?: ToolInput; startsAgent?: boolean }
  );

export type CommandPart = Part & { kind: 'command' };

export interface Analysis {
  parts: Part[];
  /** Why Gatehouse cannot tell all that the call would do. */
  unclear?: string;
  unseen?: Unseen;
  /** True when an error ended the analysis, so that not even its hazards are known. */
  failed?: boolean;
  /** True when some of its commands may be missing from `parts`. */
  cutShort?: boolean;
}
