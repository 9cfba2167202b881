/** `keys` is an Electron accelerator. */
export interface CommandInfo {
  label: string;
  menu: 'File' | 'View' | 'Go' | 'Session' | 'Help';
  keys?: string;
}

const table = {
  launch: { label: 'New session here', menu: 'File', keys: 'CmdOrCtrl+N' },
  newTask: { label: 'New task…', menu: 'File', keys: 'CmdOrCtrl+Shift+N' },
  addFolders: { label: 'Add folder…', menu: 'File', keys: 'CmdOrCtrl+O' },
  rescan: { label: 'Scan for repositories', menu: 'File' },
  repoSetup: { label: 'Set-up and Run commands…', menu: 'File' },
  openEditor: { label: 'Open in editor', menu: 'File' },
  openTerminal: { label: 'Open in terminal app', menu: 'File' },
  openFiles: { label: 'Open in file manager', menu: 'File' },
  settings: { label: 'Settings', menu: 'File', keys: 'CmdOrCtrl+,' },

  changes: { label: 'Show or hide Changes', menu: 'View', keys: 'CmdOrCtrl+G' },
  terminal: { label: 'Terminal', menu: 'View', keys: 'CmdOrCtrl+`' },
  sidebar: { label: 'Show or hide the sidebar', menu: 'View', keys: 'CmdOrCtrl+B' },

  palette: { label: 'Find anything…', menu: 'Go', keys: 'CmdOrCtrl+K' },
  search: { label: 'Search all transcripts…', menu: 'Go', keys: 'CmdOrCtrl+Shift+F' },
  nextNeed: { label: 'Next in Needs you', menu: 'Go', keys: 'CmdOrCtrl+J' },
  overview: { label: 'Overview', menu: 'Go', keys: 'CmdOrCtrl+1' },
  rules: { label: 'Rules', menu: 'Go' },
  audit: { label: 'Audit log', menu: 'Go' },
  usage: { label: 'Usage', menu: 'Go' },
  sharing: { label: 'Sharing', menu: 'Go' },

  compose: { label: 'Write a message', menu: 'Session', keys: 'CmdOrCtrl+L' },
  find: { label: 'Find in this transcript…', menu: 'Session', keys: 'CmdOrCtrl+F' },
  interrupt: { label: 'Interrupt', menu: 'Session', keys: 'CmdOrCtrl+.' },
  stop: { label: 'Stop', menu: 'Session' },
  resume: { label: 'Resume', menu: 'Session' },
  run: { label: 'Run the project', menu: 'Session' },
  setUp: { label: 'Run its set-up', menu: 'Session' },
  undoTurn: { label: 'Undo the last turn…', menu: 'Session' },
  commit: { label: 'Commit…', menu: 'Session' },
  push: { label: 'Push', menu: 'Session' },
  pull: { label: 'Pull', menu: 'Session' },
  fetch: { label: 'Fetch', menu: 'Session' },
  update: { label: 'Update from base', menu: 'Session' },
  merge: { label: 'Merge the worktree…', menu: 'Session' },
  pullRequest: { label: 'Pull request…', menu: 'Session' },
  continueWith: { label: 'Continue with…', menu: 'Session' },
  toTerminal: { label: 'Continue in terminal…', menu: 'Session' },
  sessionAudit: { label: 'Show its audit log', menu: 'Session' },
  rename: { label: 'Rename…', menu: 'Session' },
  export: { label: 'Export as Markdown…', menu: 'Session' },
  archive: { label: 'Archive', menu: 'Session' },
  unarchive: { label: 'Unarchive', menu: 'Session' },
  delete: { label: 'Delete…', menu: 'Session' },

  shortcuts: { label: 'Keyboard shortcuts', menu: 'Help', keys: 'CmdOrCtrl+/' },
  demo: { label: 'Try the demo', menu: 'Help' },
  diagnostics: { label: 'Export diagnostics…', menu: 'Help' },
} satisfies Record<string, CommandInfo>;

export type CommandId = keyof typeof table;

/** The application menu, the palette, the key bindings and the sheet of shortcuts all come from this table. */
export const COMMANDS: Record<CommandId, CommandInfo> = table;
export const COMMAND_IDS = Object.keys(table) as CommandId[];
