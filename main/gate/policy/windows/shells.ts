import { readPowerShell } from '../powershell/walk.ts';
import type { OtherShells } from '../shell/parse.ts';
import { readCmd } from './cmd.ts';

export const WINDOWS_SHELLS: OtherShells = { powershell: readPowerShell, cmd: readCmd };
