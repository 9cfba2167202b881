// The system calls that a contained command may not make, as the classic BPF program that bubblewrap loads.
import { constants } from 'node:os';

const { EPERM, ENOSYS } = constants.errno;

const ARCHITECTURES = {
  x64: { id: 0xc000003e, ioctl: 16, socket: 41, socketpair: 53, clone: 56, unshare: 272, keys: [248, 249, 250] },
  arm64: { id: 0xc00000b7, ioctl: 29, socket: 198, socketpair: 199, clone: 220, unshare: 97, keys: [217, 218, 219] },
};
const IO_URING_SETUP = 425;
const CLONE3 = 435;
const FIRST_X32_CALL = 0x40000000;

const FAMILIES = { inet: 2, inet6: 10, netlink: 16 };
const SOCKET_TYPES = { stream: 1, seqpacket: 5, mask: 0xf };
const TERMINAL_INJECTION = { TIOCSTI: 0x5412, TIOCLINUX: 0x541c };
const CLONE_NEWUSER = 0x10000000;

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadCall = load(0);
const loadArchitecture = load(4);
const loadArgument = (index: number): Instruction => load(16 + 8 * index);
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x00050000 | errno];

const when = (test: number, operand: number, block: Instruction[]): Instruction[] => [
  [test, 0, block.length, operand],
  ...block,
];
const ifEqual = (value: number, ...block: Instruction[]): Instruction[] => when(0x15, value, block);
const ifAtLeast = (value: number, ...block: Instruction[]): Instruction[] => when(0x35, value, block);
const ifAnyBit = (bits: number, ...block: Instruction[]): Instruction[] => when(0x45, bits, block);
const ifAmong = (values: number[], result: Instruction): Instruction[] =>
  values.flatMap((value) => ifEqual(value, result));

export const isSupportedArchitecture = (name: string): name is keyof typeof ARCHITECTURES =>
  Object.hasOwn(ARCHITECTURES, name);

export function seccompProgram(architecture: keyof typeof ARCHITECTURES): Buffer {
  const calls = ARCHITECTURES[architecture];
  const noUserNamespace = [loadArgument(0), ...ifAnyBit(CLONE_NEWUSER, fail(EPERM)), ALLOW];
  const rules = [
    loadCall,
    ...ifAtLeast(FIRST_X32_CALL, fail(ENOSYS)),
    // A Unix socket could reach Docker, D-Bus or ssh-agent: a read-only mount does not stop a connection.
    ...ifEqual(calls.socket, loadArgument(0), ...ifAmong(Object.values(FAMILIES), ALLOW), fail(EPERM)),
    // One end of a datagram pair can send to any path.
    ...ifEqual(
      calls.socketpair,
      loadArgument(1),
      mask(SOCKET_TYPES.mask),
      ...ifAmong([SOCKET_TYPES.stream, SOCKET_TYPES.seqpacket], ALLOW),
      fail(EPERM),
    ),
    ...ifEqual(calls.ioctl, loadArgument(1), ...ifAmong(Object.values(TERMINAL_INJECTION), fail(EPERM)), ALLOW),
    // In namespaces of its own, a command could rename the files that are mounted read-only here.
    ...ifEqual(calls.clone, ...noUserNamespace),
    ...ifEqual(calls.unshare, ...noUserNamespace),
    // These two hide their arguments from a filter. Programs fall back to the older calls.
    ...ifAmong([IO_URING_SETUP, CLONE3], fail(ENOSYS)),
    ...ifAmong(calls.keys, fail(EPERM)),
    ALLOW,
  ];
  const instructions = [loadArchitecture, ...ifEqual(calls.id, ...rules), fail(ENOSYS)];
  const program = Buffer.alloc(8 * instructions.length);
  for (const [index, [code, ifTrue, ifFalse, operand]] of instructions.entries()) {
    program.writeUInt16LE(code, 8 * index);
    program.writeUInt8(ifTrue, 8 * index + 2);
    program.writeUInt8(ifFalse, 8 * index + 3);
    program.writeUInt32LE(operand, 8 * index + 4);
  }
  return program;
}
