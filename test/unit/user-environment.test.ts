/** @module-tag slow */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { logOf } from '../../main/common/log.ts';
import { inheritedByUser } from '../../main/process/inherited-environment.ts';
import { UserEnvironment, usualFolders } from '../../main/process/user-environment.ts';
import { userShell } from '../../main/terminal/program.ts';
import { startCore, testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

const log = logOf(() => () => {});
const SETS = 'export PATH="/opt/mine:$PATH" MINE="two\nlines"\n';
const FISH_SETS = 'set -gx PATH /opt/mine $PATH; set -gx MINE two\\nlines\n';
const FISH = '.config/fish/config.fish';

describe.skipIf(process.platform === 'win32')('the real shell', () => {
  test.each([
    [
      'nu',
      'its own config',
      { '.config/nushell/config.nu': '$env.PATH = ($env.PATH | prepend /opt/mine); $env.MINE = "two\\nlines"' },
    ],
    ['fish', 'a greeting', { [FISH]: `echo Welcome; if status is-interactive; ${FISH_SETS}end` }],
    ['fish', 'exec tmux', { [FISH]: `if not set -q TMUX; exec tmux; end; ${FISH_SETS}` }],
    ['tcsh', 'its own config', { '.tcshrc': 'setenv PATH "/opt/mine:$PATH"\nsetenv MINE "two\\\nlines"\n' }],
    ['zsh', 'exec tmux first', { '.zshrc': `[ -z "$TMUX" ] && exec tmux\n${SETS}` }],
    ['zsh', 'exec tmux whatever happens', { '.zshrc': `${SETS}exec tmux\n` }],
    ['zsh', 'tmux and then exit', { '.zshrc': `if [[ $TERM != screen* ]]; then tmux; exit; fi\n${SETS}` }],
    ['bash', 'exec tmux whatever happens', { '.bash_profile': '. ~/.bashrc', '.bashrc': `exec tmux\n${SETS}` }],
    [
      'bash',
      'exec fish',
      {
        '.bash_profile': '. ~/.bashrc',
        '.bashrc': `case $- in *i*) exec ${which.sync('fish', { nothrow: true })};; esac`,
        [FISH]: FISH_SETS,
      },
    ],
  ])('%s with %s gives its PATH', async (shell, _, files) => {
    const machine = testMachine();
    writeFiles(machine.home, files);
    const given = {
      SHELL: which.sync(shell),
      TMUX_TMPDIR: machine.root,
      XDG_CONFIG_HOME: join(machine.home, '.config'),
    };
    const environment = new UserEnvironment({ ...machine.env, ...given }, log);
    const env = await environment.get();
    expect([env.PATH.split(':')[0], env.MINE, await environment.problem()]).toEqual([
      '/opt/mine',
      'two\nlines',
      undefined,
    ]);
    expect(Object.keys(env).filter((name) => /^(TMUX|STY|ZELLIJ|GATEHOUSE_.*)$/.test(name))).toEqual([]);
  });

  test('is never told of a socket, which tmux would delete', async () => {
    const machine = testMachine();
    writeFiles(machine.home, { '.zshrc': '[ -n "$TMUX" ] || exit; export SOCKET="${TMUX%%,*}"' });
    expect((await new UserEnvironment({ ...machine.env, SHELL: which.sync('zsh') }, log).get()).SOCKET).toBe('');
  });

  test('that ends early still gives what its login files set, and says so', async () => {
    const machine = testMachine();
    writeFiles(machine.home, { '.zprofile': SETS, '.zshrc': 'echo no luck >&2; exit 1' });
    const environment = new UserEnvironment({ ...machine.env, SHELL: which.sync('zsh') }, log);
    expect((await environment.get()).PATH).toMatch(/^\/opt\/mine:/);
    expect(await environment.problem()).toMatchObject({
      message: expect.stringContaining('Only the login files'),
      detail: 'no luck',
    });
  });

  test('that is gone is blamed for a missing agent, with where we looked', async () => {
    const machine = testMachine();
    machine.env.SHELL = join(machine.bin, 'gone');
    const core = await startCore(machine);
    const { problem } = await core.agents.detection(core.agents.adapter('claude'));
    expect(problem.hint).toMatch(/gone, cannot be started.*choose its file/);
    expect(problem.detail.split('\n')).toEqual(expect.arrayContaining(['/usr/bin', join(machine.home, '.local/bin')]));
  });
});

test("an AppImage's variables stay with the app", () => {
  const image = '/tmp/.mount_Gate12';
  const started = {
    APPIMAGE: '/home/me/Gatehouse.AppImage',
    APPDIR: image,
    ARGV0: './Gatehouse.AppImage',
    OWD: '/home/me',
    PATH: `${image}:${image}/usr/sbin:/usr/bin:${image}3/bin`,
    LD_LIBRARY_PATH: `${image}/usr/lib:`,
    XDG_DATA_DIRS: `${image}/usr/share/:./share/:/usr/share`,
    GSETTINGS_SCHEMA_DIR: `${image}/usr/share/glib-2.0/schemas:`,
    MANPATH: ':/opt/man',
  };
  expect(inheritedByUser(started, 'linux')).toEqual({
    PATH: `/usr/bin:${image}3/bin`,
    XDG_DATA_DIRS: '/usr/share',
    MANPATH: ':/opt/man',
  });
  expect(inheritedByUser({ APPDIR: '/mine' }, 'linux')).toEqual({ APPDIR: '/mine' });
});

test('Windows asks no shell, and keeps its own form of PATH', async () => {
  const inherited = {
    Path: 'C:\\app\\node_modules\\.bin;C:\\Git\\cmd',
    USERPROFILE: 'C:\\me',
    APPDATA: 'C:\\me\\Roaming',
    LOCALAPPDATA: 'C:\\me\\Local',
    npm_lifecycle_event: 'start',
  };
  const environment = new UserEnvironment(inherited, log, 'win32');
  expect([environment.shell, (await environment.get()).PATH]).toEqual([
    undefined,
    'C:\\Git\\cmd;C:\\me\\.local\\bin;C:\\me\\Roaming\\npm;C:\\me\\Local\\Microsoft\\WinGet\\Links',
  ]);
});

test('macOS also looks in Homebrew, and each system has its own terminal shell', async () => {
  const env = { HOME: '/nobody', SHELL: '/bin/zsh' };
  expect(await usualFolders(env, 'darwin')).toContain('/opt/homebrew/bin');
  expect(await usualFolders(env, 'linux')).toEqual(['/nobody/.local/bin']);
  expect(
    ['darwin', 'linux', 'win32'].map((platform) => Object.values(userShell(env, platform)).flat().join(' ')),
  ).toEqual(['/bin/zsh -l', '/bin/zsh', 'powershell.exe -NoLogo']);
});
