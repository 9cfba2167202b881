// The list that `gatehouse doctor` prints and Settings shows.
import type { AgentStatus } from '../../../shared/agent.ts';
import type { Finding } from '../../../shared/doctor.ts';
import { problemOf } from '../../../shared/problem.ts';
import type { SandboxStatus } from '../../../shared/sandbox.ts';
import type { SettingsState } from '../../../shared/settings.ts';
import type { AgentRegistry } from '../../agents/registry.ts';
import type { Redactor } from '../../common/redactor.ts';
import { findProgram } from '../../process/find-program.ts';
import type { Network } from '../../process/network.ts';
import type { UserEnvironment } from '../../process/user-environment.ts';
import { pathFolders } from '../../process/variables.ts';
import { certificateFinding, destinationFindings, proxyFinding } from './connections.ts';
import { type Computer, gitFinding, systemFinding } from './minimums.ts';
import { dataFinding, keyStoreFinding } from './storage.ts';

export interface Subject {
  computer: Computer;
  /** Of Gatehouse, and of what runs it. */
  versions: string;
  dataFolder: string;
  settings: SettingsState;
  environment: UserEnvironment;
  network: Network;
  agents: AgentRegistry;
  redactor: Redactor;
  checkSandbox: () => Promise<SandboxStatus>;
  hasKeyStore: () => Promise<boolean>;
}

const AGENT_STATES = {
  ready: 'ok',
  missing: 'absent',
  checking: 'warning',
  'signed-out': 'warning',
  unusable: 'failed',
} as const;

async function shellFinding(environment: UserEnvironment, platform: NodeJS.Platform): Promise<Finding> {
  const name = 'Shell';
  const [env, problem] = await Promise.all([environment.get(), environment.problem()]);
  if (problem) return { name, state: 'warning', ...problem };
  const parts = [
    environment.shell ?? "Windows' own environment",
    `${pathFolders(env, platform).length} folders on PATH`,
  ];
  for (const tool of ['direnv', 'mise']) if (await findProgram(tool, env)) parts.push(tool);
  return { name, state: 'ok', message: parts.join(', ') };
}

async function agentFinding({ id, name }: AgentStatus, agents: AgentRegistry): Promise<Finding> {
  const { state, version, billing, path, problem } = await agents.detection(agents.adapter(id));
  const message = [version, billing?.label, path].filter(Boolean).join(', ');
  return { name, state: AGENT_STATES[state], message, ...problem };
}

function sandboxFinding(status: SandboxStatus, enabled: boolean): Finding {
  const name = 'Sandbox';
  if (status.state === 'unavailable') return { name, state: enabled ? 'failed' : 'warning', ...status.problem };
  return { name, state: 'ok', message: `Passed its self-test, and is ${enabled ? 'on' : 'off'} for new sessions` };
}

function settingsFinding({ file, problem, unknownKeys = [] }: SettingsState): Finding {
  const name = 'Settings';
  if (problem) return { name, state: 'failed', ...problem };
  if (unknownKeys.length === 0) return { name, state: 'ok', message: file };
  const hint = 'Correct or remove them.';
  return { name, state: 'warning', message: `${file} has unknown keys.`, hint, detail: unknownKeys.join('\n') };
}

/** One check's fault must not hide the others. */
const guarded = (name: string, finding: Promise<Finding>): Promise<Finding> =>
  finding.catch((error) => ({ name, state: 'failed', ...problemOf(error) }));

/** The result is fit to send to a stranger: it holds no key and no password. */
export async function examine(subject: Subject): Promise<Finding[]> {
  const { computer, environment, network, agents, settings, redactor } = subject;
  const { platform } = computer;
  const env = await environment.get();
  redactor.learnEnvironment(env);
  const real = agents.all().filter(({ capabilities }) => !capabilities.scripted);
  const checked = await Promise.all([
    gitFinding(env, platform),
    shellFinding(environment, platform),
    ...real.map((agent) => guarded(agent.name, agentFinding(agent, agents))),
    subject.checkSandbox().then((status) => sandboxFinding(status, settings.values.sandbox.enabled)),
    guarded(
      'Key store',
      subject.hasKeyStore().then((present) => keyStoreFinding(present, platform)),
    ),
    guarded('Proxy', proxyFinding(network)),
    guarded('Certificates', certificateFinding(network)),
    ...destinationFindings(settings.values, network),
    dataFinding(subject.dataFolder),
  ]);
  const own: Finding = { name: 'Gatehouse', state: 'ok', message: subject.versions };
  return [own, systemFinding(computer), ...checked, settingsFinding(settings)].map(
    ({ name, state, message, hint, detail }) => ({
      name,
      state,
      message: redactor.redact(message),
      hint,
      detail: detail && redactor.redact(detail),
    }),
  );
}
