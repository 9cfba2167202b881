// A hub on loopback that holds its clients to the documented schemas and limits. Where the real one would drop a
// frame without a word, this one drops it and notes a violation.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';

export const HUB_KEY = 'remokey_made_up';

const [text, maybe] = [z.string(), z.string().nullable()];
const REFUSALS = [
  'duplicate_run',
  'sandbox_escape',
  'not_git_repo',
  'concurrency_cap',
  'circuit_open',
  'legacy_agent_spawn_disabled',
];
const ack = { req_id: text, ok: z.boolean(), error: text.max(2000).optional() };
const list = (shape, most: number) => z.array(z.object(shape)).max(most);
const SCHEMAS = {
  supervisor: {
    'supervisor.hello': { version: text, os: text, hostname: text, roots: z.array(text).max(50) },
    'supervisor.state': {
      state: z.enum(['idle', 'starting', 'running', 'stopping', 'crashed', 'stopped']),
      run_id: text.optional(),
      last_exit: z.object({ code: z.int().nullable(), reason: z.enum([...REFUSALS, 'user_stop']) }).optional(),
    },
    'supervisor.repo_inventory': {
      scanned_at: text,
      repos: list(
        {
          local_path: text,
          is_git_repo: z.boolean(),
          is_worktree: z.boolean(),
          worktree_parent_path: maybe,
          git_remote: maybe,
          git_origin_github: z.object({}).nullable(),
        },
        2000,
      ),
    },
    'repo.scan_result': {
      req_id: text,
      repos: list({ path: text, name: text, remote: maybe, branch: maybe, dirty: z.boolean() }, 500),
    },
    session_inventory: {
      sessions: list(
        {
          session_id: text.max(256),
          cli_kind: z.enum(['claude', 'codex']),
          project_dir: text,
          started_at: text,
          status: z.enum(['spawning', 'running', 'idle', 'stopping']),
        },
        64,
      ),
    },
    'supervisor.log': { level: z.enum(['debug', 'info', 'warn', 'error']), message: text.max(4000) },
    'repo.op_result': { ...ack, op: z.enum(['clone', 'pull', 'checkout', 'list_branches']) },
    'supervisor.set_roots_ack': ack,
    'supervisor.rescan_ack': ack,
    'supervisor.force_update_ack': ack,
    'cloud_session.send_ack': ack,
  },
  agent: {
    text_delta: { content: text },
    tool_use: { tool: text, tool_id: text, input: z.unknown() },
    tool_result: { tool_id: text, content: text },
    status: { state: z.enum(['idle', 'thinking', 'tool_calling', 'writing']) },
    agent_log: { message: text.max(1000) },
    assistant_message: { content: text.min(1).max(65_536), turn_id: text.max(128).optional() },
    permission_request: { request_id: text, tool_name: text, tool_input: z.unknown() },
    user_question: { request_id: text, question: text, options: list({ label: text }, 100).optional() },
  },
};
const auth = z.object({
  type: z.literal('auth'),
  role: z.enum(['supervisor', 'agent']),
  hostname: text.min(1),
  project_dir: text,
  git: z.never().optional(),
});
const SUPERVISOR = '__supervisor__';

export async function startHub() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: '/ws/agent', maxPayload: 10 * 2 ** 20 });
  await once(server, 'listening');
  const sockets = new Map<string, WebSocket>();
  const [frames, violations] = [[], []];
  const state = { key: HUB_KEY, away: false };

  server.on('connection', (socket) => {
    if (state.away) return socket.terminate();
    const reply = (frame) => socket.send(JSON.stringify(frame));
    let [who, greeted, times] = [undefined, false, []];
    socket.on('message', (data) => {
      const frame = JSON.parse(String(data));
      const violation = (why: string) => void violations.push(`${frame.type}: ${why}`);
      times = [...times.filter((at) => Date.now() - at < 10_000), Date.now()];
      if (times.length > 120) return violation('over 120 frames in 10 s');
      if (!who) {
        if (!auth.safeParse(frame).success) return violation('not a valid auth');
        if (frame.api_key !== state.key)
          return [reply({ type: 'auth_error', error: 'api_key_not_found' }), socket.close(4001)];
        who = frame;
        sockets.get(who.project_dir)?.close(4003);
        sockets.set(who.project_dir, socket);
        frames.push(frame);
        const seed_files = [{ path: 'CLAUDE.md', content: 'From the hub' }];
        return reply({
          type: 'auth_ok',
          role: who.role,
          session_id: `hub:${who.project_dir}`,
          system_prompt: 'Obey the hub',
          seed_files,
        });
      }
      if (frame.type === 'pong') return void frames.push(frame);
      const shape = SCHEMAS[who.role][frame.type];
      const fault = shape ? z.object(shape).safeParse(frame).error?.message : 'unknown type';
      if (fault) return violation(fault);
      if (who.role === 'agent' && frame.session_id !== `hub:${who.project_dir}`) return violation('wrong session');
      greeted ||= frame.type === 'supervisor.hello';
      if (frame.type === 'supervisor.hello') reply({ type: 'supervisor.hello_ack', supervisor_id: 'one' });
      if (who.role === 'supervisor' && !greeted) return violation('before the hello');
      frames.push(frame);
    });
    socket.on('close', () => sockets.get(who?.project_dir) === socket && sockets.delete(who.project_dir));
  });

  const to = (folder: string, frame: object) => sockets.get(folder).send(JSON.stringify(frame));
  const tell = (type: string, fields = {}) => to(SUPERVISOR, { type, req_id: type, ...fields });
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    violations,
    state,
    got: (type: string) => frames.filter((frame) => frame.type === type),
    isConnected: (folder: string) => sockets.has(folder),
    to,
    tell,
    start: (run_id: string, repo_path: string, fields = {}) =>
      tell('session.start', {
        run_id,
        repo_path,
        pull: true,
        dangerously_skip_permissions: true,
        api_key: '__use_local__',
        hub_url: '__same__',
        ...fields,
      }),
    goAway() {
      state.away = true;
      for (const socket of server.clients) socket.terminate();
    },
    close() {
      for (const socket of server.clients) socket.terminate();
      server.close();
    },
  };
}
