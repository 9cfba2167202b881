import type { Machine } from './machine.ts';

if (!process.env.GATEHOUSE_TEST_ELECTRON) throw new Error('Run this through its npm script, which provides Electron.');
export const electron: { binary: string; flags: string[] } = JSON.parse(process.env.GATEHOUSE_TEST_ELECTRON);

export function appEnvironment(machine: Machine) {
  const display = Object.entries(process.env).filter(([name]) => name === 'DISPLAY' || name === 'XAUTHORITY');
  return { ...machine.env, ...Object.fromEntries(display), GATEHOUSE_HOME: machine.data };
}
