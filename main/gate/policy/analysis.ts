import { type Action, type Risk, RISK_LEVELS, type RiskReason } from '../../../shared/action.ts';
import { messageOf } from '../../../shared/problem.ts';
import { isBookkeeping } from './bookkeeping.ts';
import { toolChangesElsewhere } from './elsewhere/tools.ts';
import { assessFile, CHANGES_ELSEWHERE } from './file-risks.ts';
import type { Analysis, Part } from './parts.ts';
import { analyseShell } from './shell-parts.ts';
import { DESTRUCTIVE_SQL } from './shell/hazards.ts';
import { matchesAny, type PatternRow } from './shell/pattern-table.ts';
import { inputOf } from './tool-input.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

const DESTRUCTIVE_TOOL =
  /(^|[-_.])(delete|drop|destroy|purge|truncate|terminate|wipe|reset|force|publish|deploy)([-_.]|$)|create[-_]release|(get|read)[-_]secret/i;

/** Matched against a canonical host. */
export const METADATA_HOSTS: PatternRow[] = [
  ['169.254.169.254', /^169\.254\.\d+\.\d+$/],
  ['fe80::1', /^fe[89ab][\da-f]:/],
  ['fd00:ec2::254', /^(fd00:ec2::|fd20:ce::254$)/],
  ['100.100.100.200', /^(100\.100\.100\.200|168\.63\.129\.16)$/],
  ['metadata.google.internal', /^(metadata|instance-data)(\.|$)/],
];

/** Claude Code splits a glob at blanks, and at commas unless it holds braces. Other agents take it whole. */
function includedBy(glob = ''): string[] {
  const pieces = glob.split(/\s+/).flatMap((piece) => (piece.includes('{') ? [piece] : [piece, ...piece.split(',')]));
  return glob.trim() === '' || glob.trim().startsWith('!')
    ? []
    : [glob, ...pieces].filter((piece) => piece && !piece.startsWith('!'));
}

async function readParts({ paths, search }: Action & { kind: 'read' }, workspace: WorkspaceFiles): Promise<Part[]> {
  const use = search?.namesOnly ? 'list' : 'read';
  // The agents' search tools are ripgrep with hidden files included.
  const reach =
    search && !search.namesOnly
      ? {
          ignored: !!search.glob,
          hidden: true,
          include: includedBy(search.glob),
          exclude: [],
        }
      : undefined;
  // A pattern of names can lead out of the folder that is searched.
  const base = search?.namesOnly
    ? search.pattern.replace(/[^/]*[*?[{].*$/s, '') + (/[*?[{].*\.\./s.test(search.pattern) ? '/../..' : '')
    : '';
  return Promise.all(
    paths.map(async (path): Promise<Part> => {
      const target = await (base ? workspace.target(path, base) : workspace.target(workspace.folder, path));
      return {
        kind: 'read',
        target,
        harmless: true,
        ...(await assessFile(target, { use, reach, pattern: search?.pattern }, workspace)),
      };
    }),
  );
}

function urlReasons(url: string): RiskReason[] {
  const parsed = URL.parse(url);
  if (parsed?.protocol === 'file:' || /^(169\.254\.|metadata\.)/.test(parsed?.hostname ?? ''))
    return [{ level: 'high', text: "Reads this machine's own files or credentials." }];
  return [];
}

async function split(action: Action, workspace: WorkspaceFiles): Promise<Analysis> {
  const single = { files: [], reasons: [], harmless: false };
  switch (action.kind) {
    case 'shell':
      return analyseShell(action, workspace);
    case 'read':
      return {
        parts: await readParts(action, workspace),
        unclear: action.paths.length === 0 ? 'it names no file' : undefined,
      };
    case 'write': {
      const parts = action.files.map(async ({ path, change }): Promise<Part> => {
        const target = await workspace.target(workspace.folder, path);
        return {
          kind: 'write',
          target,
          harmless: workspace.agentFile(target) === 'memory',
          ...(await assessFile(target, { use: change === 'delete' ? change : 'write' }, workspace)),
        };
      });
      return { parts: await Promise.all(parts), unclear: parts.length === 0 ? 'it names no file' : undefined };
    }
    case 'url':
      return {
        parts: [{ ...single, kind: 'url', url: action.url, reasons: urlReasons(action.url) }],
        unclear: URL.canParse(action.url) ? undefined : 'it is not a web address',
      };
    case 'network': {
      const { host, port } = action;
      const reasons: RiskReason[] = matchesAny(METADATA_HOSTS, host)
        ? [
            {
              level: 'high',
              text: "Connects to a link-local or metadata address, which can give out this machine's credentials.",
            },
          ]
        : [];
      return { parts: [{ ...single, kind: 'network', host, port, reasons }] };
    }
    case 'mcp': {
      const { server, tool, args } = action;
      const destructive =
        DESTRUCTIVE_TOOL.test(tool.replace(/[a-z](?=[A-Z])/g, '$&_')) ||
        (/sql|query|exec|migrat/i.test(tool) && DESTRUCTIVE_SQL.test(args));
      const reasons: RiskReason[] = destructive
        ? [{ level: 'high', text: 'By its name or arguments, it destroys, publishes or reads secrets.' }]
        : [];
      const elsewhere = toolChangesElsewhere(action);
      if (elsewhere && !destructive) reasons.push(CHANGES_ELSEWHERE);
      return { parts: [{ ...single, kind: 'mcp', server, tool, reasons, elsewhere }] };
    }
    case 'other': {
      const elsewhere = toolChangesElsewhere(action);
      const part: Part = {
        kind: 'tool',
        name: action.tool,
        input: inputOf(action.args),
        startsAgent: action.purpose === 'subagent' || action.purpose === 'independent-subagent',
        harmless: isBookkeeping(action),
        elsewhere,
        files: [],
        reasons: elsewhere ? [CHANGES_ELSEWHERE] : [],
      };
      return { parts: [part] };
    }
  }
}

/** Splits a call into the parts that rules cover, each with what it puts at risk. No model is asked. */
export async function analyse(action: Action, workspace: WorkspaceFiles): Promise<Analysis> {
  const faults: unknown[] = [];
  const note = (error: unknown): void => void faults.push(error);
  const analysis = await split(action, workspace.tolerating(note)).catch((error): Analysis => {
    note(error);
    return { parts: [], cutShort: true };
  });
  return faults.length === 0
    ? analysis
    : { ...analysis, unclear: messageOf(faults[0]).replace(/\.$/, ''), failed: true };
}

export function riskOf({ parts, unclear }: Analysis): Risk {
  const seen = new Set<string>();
  const reasons = parts
    .flatMap((part) => part.reasons)
    .filter(({ text, span }) => seen.size < seen.add(`${text}${span?.start}`).size);
  const mild = !unclear && parts.every((part) => part.harmless || part.kind === 'write');
  const level =
    RISK_LEVELS.findLast((candidate) => reasons.some((reason) => reason.level === candidate)) ??
    (mild ? 'low' : 'medium');
  return {
    level,
    reasons: reasons.sort((a, b) => RISK_LEVELS.indexOf(b.level) - RISK_LEVELS.indexOf(a.level)).slice(0, 20),
  };
}
