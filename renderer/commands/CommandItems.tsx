import type { ReactNode } from 'react';
import { type CommandId, COMMANDS } from '../../shared/commands.ts';
import { formatKeys } from '../ui/format.ts';
import { MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { availableCommands, runCommand } from './commands.ts';

/** Menu items for the given commands, without those that do not apply at the moment. */
export function CommandItems({ groups }: { groups: CommandId[][] }): ReactNode {
  const available = availableCommands();
  return groups.map((group, index) => (
    <MenuGroup key={index}>
      {group
        .filter((id) => available[id])
        .map((id) => (
          <MenuItem key={id} keys={formatKeys(COMMANDS[id].keys ?? '')} onSelect={() => runCommand(id)}>
            {COMMANDS[id].label}
          </MenuItem>
        ))}
    </MenuGroup>
  ));
}
