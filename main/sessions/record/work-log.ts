import type { ToolCall } from '../../../shared/action.ts';
import type { Decision } from '../../../shared/audit.ts';
import type { TurnWork, WorkSpan } from '../../repos/checkpoints/authorship.ts';

/** When each of a turn's calls could change files. It reads the real clock, since it is compared with files' times. */
export class WorkLog implements TurnWork {
  readonly #spans = new Map<string, WorkSpan & { allowed?: boolean }>();

  spans(): WorkSpan[] {
    return [...this.#spans.values()];
  }

  forgetEnded(): void {
    for (const [id, { to }] of this.#spans) if (to !== undefined) this.#spans.delete(id);
  }

  started({ id, action }: ToolCall): void {
    const span = this.#spans.get(id) ?? { from: Date.now() };
    if (action.kind === 'write') this.#spans.set(id, { ...span, paths: action.files.map(({ path }) => path) });
    else if (action.kind === 'shell' || action.kind === 'mcp' || (action.kind === 'other' && !action.purpose))
      this.#spans.set(id, span);
  }

  /** A call that waits for its answer changes nothing. */
  decided(id: string, { outcome }: Decision): void {
    const span = this.#spans.get(id);
    if (!span || span.allowed) return;
    if (outcome === 'allowed') Object.assign(span, { from: Date.now(), allowed: true });
    else if (outcome !== 'unreviewed') this.#spans.delete(id);
  }

  ended(id: string): void {
    const span = this.#spans.get(id);
    if (span) span.to ??= Date.now();
  }

  endAll(): void {
    for (const id of this.#spans.keys()) this.ended(id);
  }
}
