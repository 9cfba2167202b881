// Has a real CLI run one command for a scripted model, to see that it starts commands through the shim.
import { randomUUID } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import type { ToolCall } from '../../../shared/action.ts';
import type { Problem } from '../../../shared/problem.ts';
import { inScratchFolder } from '../../common/scratch-folder.ts';
import type { Adapter, AgentEnvironment, AgentHost, Refusal, StartOptions } from '../adapter.ts';
import { prepareHome } from './home.ts';
import { startScriptedModel } from './model.ts';
import { recipeFor } from './recipes.ts';
import { createWitness } from './witness.ts';

const LIMIT_MS = 120_000;
const REFUSED: Refusal = { allow: false, kind: 'automatic', reason: 'It is no part of the trial.' };

export interface Trial {
  adapter: Adapter;
  /** The CLI, as it was found. */
  path: string;
  /** The user's. The CLI gets almost nothing of it. */
  environment: AgentEnvironment;
  signal: AbortSignal;
}

interface Turn {
  /** The calls that asked to run the command. */
  askedIds: string[];
  problem?: Problem;
}

/** Plays one turn in which only this command is allowed, and resolves once the agent has gone. */
async function playTurn(adapter: Adapter, options: StartOptions, command: string, signal: AbortSignal): Promise<Turn> {
  const turn: Turn = { askedIds: [] };
  const ready = Promise.withResolvers<void>();
  const over = Promise.withResolvers<void>();
  const exited = Promise.withResolvers<void>();
  function allows({ id, action }: ToolCall): boolean {
    const allowed = action.kind === 'shell' && action.command === command;
    if (allowed) turn.askedIds.push(id);
    return allowed;
  }
  const host: AgentHost = {
    emit(event) {
      if (event.type === 'ready') ready.resolve();
      if (event.type === 'turn-end') over.resolve();
      if (event.type === 'exit' || (event.type === 'notice' && event.level === 'error')) turn.problem ??= event.problem;
      if (event.type === 'exit') exited.resolve();
    },
    screen: (call) => Promise.resolve(allows(call) ? { allow: true } : REFUSED),
    approve: (call) => Promise.resolve(allows(call) ? { allow: true } : REFUSED),
    ask: () => Promise.resolve(REFUSED),
    usesOwnReviewer: () => false,
    reviewed: () => Promise.resolve(false),
  };
  signal.throwIfAborted();
  const giveUp = (): void => over.resolve();
  signal.addEventListener('abort', giveUp);
  const timer = setTimeout(() => {
    turn.problem ??= { message: 'It did not finish within two minutes.' };
    giveUp();
  }, LIMIT_MS);
  try {
    const connection = await adapter.start(options, host);
    void ready.promise.then(() => connection.send({ id: randomUUID(), text: 'Run the command.' }));
    await Promise.race([over.promise, exited.promise]);
    connection.stop();
    await exited.promise;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
  signal.throwIfAborted();
  return turn;
}

/** Rejects with what went wrong. Either way, nothing of the trial is left. */
export async function runTrial({ adapter, path, environment, signal }: Trial): Promise<void> {
  const recipe = recipeFor(adapter.id, path);
  if (!recipe) throw new Error('Gatehouse has no trial for this program.');
  const bash = await which('bash', { path: environment.env.PATH });
  await inScratchFolder(async (given) => {
    const root = await realpath(given);
    const home = join(root, 'home');
    const folder = join(root, 'work');
    const temp = join(root, 'tmp');
    await Promise.all([home, folder, temp].map((each) => mkdir(each)));
    const witness = await createWitness(root, temp, bash);
    const { command, entrance: sandbox } = witness;
    const model = await startScriptedModel({ id: 'toolu_trial', name: recipe.tool, input: recipe.input(command) });
    try {
      const env = await prepareHome({ home, temp, recipe, modelUrl: model.url, userEnv: environment.env });
      const options = { ...environment, configuredPath: path, env, folder, sandbox };
      const { askedIds, problem } = await playTurn(recipe.adapter ?? adapter, options, command, signal);
      const fault = await witness.fault(askedIds);
      if (fault) throw new Error([fault, problem?.message, problem?.detail].filter(Boolean).join(' '));
    } finally {
      model.close();
    }
  });
}
