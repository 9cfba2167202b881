import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

/** Device attributes, status reports and mode reports. */
const QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];
const COLOUR_COMMANDS = [4, 10, 11, 12];

/** Main answers what a program asks of its terminal, with or without a page. A second answer would arrive as typing. */
export function leaveQueriesToMain({ parser }: Terminal): void {
  for (const query of QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const command of COLOUR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'));
}
