import type { ReactNode } from 'react';
import { setPanes, useApp } from '../state/app.ts';

const KEY_STEP_PX = 24;

interface Props {
  pane: 'sidebarWidth' | 'changesWidth' | 'terminalHeight';
  label: string;
  /** The edge of its parent that it sits on. */
  edge: 'left' | 'right' | 'top';
  min: number;
  max: number;
}

/** Resizes its parent, by dragging or with the arrow keys. */
export function Splitter({ pane, label, edge, min, max }: Props): ReactNode {
  const size = useApp((app) => app.panes[pane]);
  const upright = edge !== 'top';
  function moveTo(handle: HTMLElement, place: (edgeAt: number) => number, save: boolean): void {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box) return;
    const wanted = {
      right: place(box.right) - box.left,
      left: box.right - place(box.left),
      top: box.bottom - place(box.top),
    }[edge];
    setPanes({ [pane]: Math.round(Math.min(max, Math.max(min, wanted))) }, save);
  }
  return (
    <div
      className={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={upright ? 'vertical' : 'horizontal'}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          moveTo(currentTarget, () => (upright ? clientX : clientY), false);
      }}
      onLostPointerCapture={() => setPanes({})}
      onKeyDown={({ key, currentTarget }) => {
        const steps: Record<string, number> = upright
          ? { ArrowLeft: -1, ArrowRight: 1 }
          : { ArrowUp: -1, ArrowDown: 1 };
        const step = steps[key];
        if (step) moveTo(currentTarget, (at) => at + step * KEY_STEP_PX, true);
      }}
    />
  );
}
