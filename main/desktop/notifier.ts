import { Notification } from 'electron';
import { basename } from 'node:path';
import { attentionInWords, gistOf, type Need } from '../../shared/needs.ts';

/** A notification's body. It leaves out a command's arguments and a diff, since a locked screen may show it. */
function wordsFor(need: Need): string {
  // Its words hold names that came from GitHub.
  if (need.kind === 'pull') return 'Its pull request needs you';
  if (need.kind !== 'request') return attentionInWords(need, gistOf);
  const { request } = need;
  return request.kind === 'question'
    ? 'Has a question'
    : request.review
      ? 'The guardian wants you to look'
      : 'Waits for your approval';
}

/** A system notification for each new entry of Needs you, until that entry has gone. One at a time for a session. */
export class Notifier {
  readonly #open: (need: Need) => void;
  readonly #onFailure: (reason?: string) => void;
  readonly #shown = new Map<string, { key: string; notification: Notification }>();
  #known?: Set<string>;

  constructor(open: (need: Need) => void, onFailure: (reason?: string) => void) {
    this.#onFailure = onFailure;
    this.#open = open;
  }

  /** The first call notifies of nothing, since its entries are left over from the last run. */
  update(needs: Need[], wanted: boolean): void {
    const known = this.#known;
    this.#known = new Set(needs.map(({ key }) => key));
    for (const [sessionId, { key, notification }] of this.#shown) {
      if (this.#known.has(key)) continue;
      notification.close();
      this.#shown.delete(sessionId);
    }
    for (const need of wanted && known ? needs.filter(({ key }) => !known.has(key)) : []) {
      const { id, repoPath, title = 'New session' } = need.session;
      if (this.#shown.has(id)) continue;
      if (!Notification.isSupported()) return this.#onFailure();
      // The body is plain words alone, since Linux reads it as markup.
      const notification = new Notification({
        title: `${basename(repoPath)}: ${title}`,
        body: wordsFor(need),
        silent: need.kind === 'finished',
      });
      this.#shown.set(id, { key: need.key, notification });
      notification.on('failed', (_, reason) => this.#onFailure(reason));
      notification.on('click', () => this.#open(need)).show();
    }
  }
}
