import { z } from 'zod';
import type { Problem } from './problem.ts';
import { GATE_MODES } from './session.ts';

const environment = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));
const ruleList = z.array(z.string()).default([]);
const nameList = z.array(z.string().trim().min(1)).default([]);

const ruleLists = z.object({ allow: ruleList, ask: ruleList, deny: ruleList });
export type RuleLists = z.output<typeof ruleLists>;

export const settingsSchema = z.object({
  roots: nameList,
  defaultAgent: z.string().default('claude'),
  defaultMode: z.string().trim().toLowerCase().pipe(z.enum(GATE_MODES)).default('ask'),
  allowUnattended: z.boolean().default(false),
  requireGit: z.boolean().default(true),
  maxConcurrent: z.int().min(1).default(12),
  stallSeconds: z.number().min(1).default(300),
  keepAwake: z.boolean().default(true),
  continueAfterLimit: z.boolean().default(false),
  notifications: z.boolean().default(true),
  theme: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['system', 'light', 'dark']))
    .default('system'),
  editor: z.string().trim().optional(),
  terminal: z.string().trim().optional(),
  worktreeRoot: z.string().trim().min(1).default('~/.gatehouse-worktrees'),
  worktreeFiles: z.record(z.string(), z.array(z.string())).default({}),
  repoCommands: z
    .record(z.string(), z.object({ setup: z.string().trim().optional(), run: z.string().trim().optional() }))
    .default({}),
  checkpointMegabytes: z.number().min(1).default(2000),
  debugLog: z.boolean().default(false),
  agents: z
    .record(
      z.string(),
      z.object({ path: z.string().optional(), model: z.string().optional(), env: environment.optional() }),
    )
    .default({}),
  acpAgents: z
    .record(
      z.string(),
      z.object({
        command: z.string().trim().min(1),
        args: z.array(z.string()).default([]),
        name: z.string().optional(),
        env: environment.optional(),
      }),
    )
    .default({}),
  sandbox: z
    .object({ enabled: z.boolean().default(false), writable: nameList, hidden: nameList, env: nameList })
    .prefault({}),
  rules: ruleLists.prefault({}),
  relay: z.object({ url: z.string().trim().optional() }).prefault({}),
  hub: z.object({ url: z.string().trim().optional(), allowUnattended: z.boolean().default(false) }).prefault({}),
  repoRules: z.record(z.string(), ruleLists).default({}),
  guardian: z
    .object({
      agent: z.string().optional(),
      model: z.string().optional(),
      timeoutSeconds: z.number().min(1).max(600).default(60),
    })
    .prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;
export type AcpAgentSettings = Settings['acpAgents'][string];

export interface SettingsState {
  file: string;
  /** The settings in force. While the file is broken: the last good ones, made strict. */
  values: Settings;
  /** What is wrong with the file. */
  problem?: Problem;
  /** One sentence for each key in the file that is not a setting. */
  unknownKeys?: string[];
}
