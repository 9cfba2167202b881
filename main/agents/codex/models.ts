import { z } from 'zod';
import type { Detection, Model } from '../../../shared/agent.ts';
import { known, maybeText, text } from '../schemas.ts';
import type { Rpc } from './rpc.ts';

const listed = z.object({
  id: text,
  displayName: text,
  description: text.optional(),
  hidden: z.boolean().optional(),
  isDefault: z.boolean().optional(),
  supportedReasoningEfforts: known(z.object({ reasoningEffort: text })).default([]),
  defaultReasoningEffort: text.optional().catch(undefined),
});
type Listed = z.infer<typeof listed>;
const page = z.object({ data: known(listed), nextCursor: maybeText });
const configured = z.object({ config: z.object({ model: maybeText }) });

const modelOf = (model: Listed): Model => ({
  id: model.id,
  name: model.displayName,
  description: model.description,
  efforts: model.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
  defaultEffort: model.defaultReasoningEffort,
});

async function everyPage(rpc: Pick<Rpc, 'call'>): Promise<Listed[]> {
  const models = new Map<string, Listed>();
  // A cursor that comes round again would never end.
  const asked = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!asked.has(cursor)) {
    asked.add(cursor);
    const { data, nextCursor } = page.parse(await rpc.call('model/list', { cursor, includeHidden: true }));
    for (const model of data) models.set(model.id, model);
    cursor = nextCursor ?? undefined;
  }
  return [...models.values()];
}

export async function readModels(rpc: Pick<Rpc, 'call'>): Promise<Pick<Detection, 'models' | 'efforts'>> {
  // A launch says what is wrong with a config.toml that cannot be read.
  const [all, config] = await Promise.all([everyPage(rpc), rpc.call('config/read', {}).catch(() => undefined)]);
  const chosen = configured.safeParse(config).data?.config.model;
  const usual = all.find(({ id, isDefault }) => (chosen ? id === chosen : isDefault));
  return { models: all.filter(({ hidden }) => !hidden).map(modelOf), efforts: usual && modelOf(usual).efforts };
}
