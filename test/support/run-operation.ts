// The app without its window, in a process that a test can kill. It carries out one operation.
import { commitFiles } from './git.ts';
import { openTestCore } from './open-core.ts';

const { machine, operation, repo } = JSON.parse(process.argv[2]);
const core = await openTestCore(machine);
if (operation === 'commit') await commitFiles(core, repo, ['a.txt']);
if (operation === 'merge') await core.merges.merge(core.worktrees.all()[0]);
if (operation === 'update') await core.updates.updateFromBase(core.worktrees.all()[0].path, 'main');
if (operation === 'create') await core.worktrees.create(repo, 'main', 'second');
await core.close();
