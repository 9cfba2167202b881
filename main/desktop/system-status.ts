import { app, nativeTheme, powerSaveBlocker } from 'electron';
import { needsOf } from '../../shared/needs.ts';
import type { Core } from '../core.ts';
import type { Navigation } from './navigation.ts';
import { notificationProblem } from './notification-setup.ts';
import { Notifier } from './notifier.ts';
import type { StatusIcon } from './tray.ts';
import type { MainWindow } from './window.ts';

/** How the app shows itself outside its page, and keeps the machine awake. */
export class SystemStatus {
  readonly #core: Core;
  readonly #icon: StatusIcon;
  readonly #window: MainWindow;
  readonly #notifier: Notifier;
  #blocker?: number;
  #toldOfFailure = false;

  constructor(core: Core, icon: StatusIcon, window: MainWindow, navigation: Navigation) {
    this.#core = core;
    this.#icon = icon;
    this.#window = window;
    this.#notifier = new Notifier(
      (need) => {
        navigation.go({ kind: 'session', id: need.session.id });
        window.show();
        if (need.kind === 'request') window.push({ kind: 'reveal', requestId: need.request.id });
      },
      (reason) => this.#callWithoutNotification(reason),
    );
    this.update();
  }

  update(): void {
    const { supervisor, pending, settings } = this.#core;
    const { theme, notifications, keepAwake } = settings.values;
    const running = supervisor.running();
    const needs = needsOf(supervisor.byId(), pending.all());
    const idle = running.filter(({ state }) => state === 'idle').length;
    void this.#icon.update(running.length - idle, idle, needs.length);
    this.#notifier.update(needs, notifications && !this.#window.current?.isFocused());
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
    const awake = keepAwake && running.some(({ state }) => state === 'working' || state === 'restarting');
    if (awake) this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker);
      this.#blocker = undefined;
    }
  }

  #callWithoutNotification(reason?: string): void {
    const window = this.#window.current;
    if (app.dock) app.dock.bounce('informational');
    else window?.flashFrame(true);
    if (this.#toldOfFailure) return;
    this.#toldOfFailure = true;
    this.#window.push({ kind: 'problem', problem: notificationProblem(process.platform, app.isPackaged, reason) });
  }
}
