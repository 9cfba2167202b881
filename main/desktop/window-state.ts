import { type BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { Coalescer, systemClock } from '../common/clock.ts';

const SAVE_AFTER_MS = 500;
const VISIBLE_PX = 100;

const remembered = z
  .object({
    bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
    maximized: z.boolean(),
    zoom: z.number(),
    theme: z.enum(['system', 'light', 'dark']),
  })
  .partial();
type Remembered = z.infer<typeof remembered>;

function isOnScreen(bounds: Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
  const overlap = (from: number, size: number, start: number, length: number): number =>
    Math.min(from + size, start + length) - Math.max(from, start);
  return Math.min(overlap(bounds.x, bounds.width, x, width), overlap(bounds.y, bounds.height, y, height)) >= VISIBLE_PX;
}

/** The window's place, zoom and theme. They have a file of their own, since the window opens before the database. */
export class WindowState {
  readonly #file: string;
  #values: Remembered = {};

  constructor(file: string) {
    this.#file = file;
    try {
      this.#values = remembered.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch {
      // The defaults serve.
    }
    nativeTheme.themeSource = this.#values.theme ?? 'system';
  }

  /** Nothing if the window would be on a display that is gone. */
  get bounds(): Rectangle | undefined {
    const { bounds } = this.#values;
    return bounds && isOnScreen(bounds) ? bounds : undefined;
  }

  get zoom(): number {
    return this.#values.zoom ?? 1;
  }

  follow(window: BrowserWindow): void {
    if (this.#values.maximized) window.maximize();
    const save = new Coalescer(systemClock, SAVE_AFTER_MS, () => !window.isDestroyed() && this.#save(window));
    window
      .on('resize', () => save.request())
      .on('move', () => save.request())
      .on('close', () => this.#save(window));
  }

  #save(window: BrowserWindow): void {
    this.#values = {
      bounds: window.getNormalBounds(),
      maximized: window.isMaximized(),
      zoom: window.webContents.getZoomFactor(),
      theme: nativeTheme.themeSource,
    };
    try {
      writeFileSync(this.#file, JSON.stringify(this.#values));
    } catch {
      // A full disk is reported by the store.
    }
  }
}
