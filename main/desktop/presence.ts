import { powerSaveBlocker } from 'electron';
import type { Core } from '../core.ts';
import type { StatusIcon } from './tray.ts';

/** How the app shows itself outside its window, and keeps the machine awake. */
export class Presence {
  readonly #core: Core;
  readonly #icon: StatusIcon;
  #blocker?: number;

  constructor(core: Core, icon: StatusIcon) {
    this.#core = core;
    this.#icon = icon;
  }

  update(): void {
    const { supervisor, pending, settings } = this.#core;
    const running = supervisor.running();
    void this.#icon.update(running.length, pending.all().length);
    const awake =
      settings.values.keepAwake && running.some(({ state }) => state === 'working' || state === 'restarting');
    if (awake) this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.#blocker !== undefined) this.#blocker = void powerSaveBlocker.stop(this.#blocker);
  }
}
