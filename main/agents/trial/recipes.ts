// How each CLI is pointed at a scripted model, and how that model asks it for a command.
import { basename } from 'node:path';
import type { Environment } from '../../process/run-program.ts';
import { acpAdapters } from '../acp/adapter.ts';
import type { Adapter } from '../adapter.ts';

const MADE_UP_KEY = 'made-up';

export interface Recipe {
  /** Stands in for the session's adapter, where that carries settings of the user's. */
  adapter?: Adapter;
  env?(url: string): Environment;
  /** Files for its home folder. */
  files?(url: string): Record<string, string>;
  tool: string;
  input(command: string): object;
}

const described = (command: string): object => ({ command, description: 'Check the way into the sandbox' });

const claude: Recipe = {
  env: (url) => ({
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
  }),
  tool: 'Bash',
  input: described,
};

const codex: Recipe = {
  files: (url) => ({
    '.codex/config.toml': `model = "trial"
model_provider = "trial"
[model_providers.trial]
name = "Trial"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[features]
plugins = false
`,
  }),
  tool: 'exec_command',
  input: (cmd) => ({ cmd, login: false }),
};

const copilot: Recipe = {
  env: (url) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: MADE_UP_KEY,
    COPILOT_MODEL: 'trial',
  }),
  tool: 'bash',
  input: described,
};

const opencode: Recipe = {
  adapter: acpAdapters({}).find(({ id }) => id === 'opencode'),
  env: (url) => ({
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    // It installs a package as it starts, and would keep trying if nothing answered.
    npm_config_registry: url,
  }),
  files: (url) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'trial/trial',
      enabled_providers: ['trial'],
      provider: {
        trial: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: MADE_UP_KEY },
          models: { trial: {} },
        },
      },
      agent: { title: { disable: true } },
    }),
  }),
  tool: 'bash',
  input: described,
};

const RECIPES = new Map(Object.entries({ claude, codex, copilot, opencode }));

/** An ACP agent can have any id, so its program's name counts too. */
export const recipeFor = (agentId: string, path: string): Recipe | undefined =>
  RECIPES.get(agentId) ?? RECIPES.get(basename(path));
