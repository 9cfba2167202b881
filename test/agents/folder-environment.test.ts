import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentMachine } from '../support/agents.ts';
import { startCore } from '../support/core.ts';
import { installFolderTools } from '../support/folder-tools.ts';
import { liveModel } from '../support/live-model.ts';
import { SANDBOXED_CLIS } from '../support/sandbox-clis.ts';

// Some CLIs start each command from a snapshot of the user's shell, which could undo the folder's PATH.
test.runIf(process.platform === 'linux').each(Object.values(SANDBOXED_CLIS))(
  "$id's contained commands get an allowed .envrc",
  async (cli) => {
    const world = await agentMachine(cli, {
      files: { '.envrc': 'export STAGE=dev\nPATH_add bin\n', 'bin/hello': '#!/bin/sh\necho "hello from $STAGE"\n' },
      settings: { sandbox: { enabled: true } },
    });
    chmodSync(join(world.repo, 'bin/hello'), 0o755);
    installFolderTools(world.machine)(world.repo, 'direnv allow');
    const core = await startCore(world.machine);
    const session = await core.launch(world.repo);
    await session.reaches('idle');
    expect(await liveModel({ ...world, core, session }).run(cli.shell('hello'))).toContain('hello from dev');
  },
);
