import type { ReactNode } from 'react';
import { setPanes, useApp } from '../state/app.ts';

const KEY_STEP_PX = 24;

interface Props {
  pane: 'sidebarWidth' | 'changesWidth';
  label: string;
  /** The edge of its parent that it sits on. */
  edge: 'left' | 'right';
  min: number;
  max: number;
}

/** Resizes its parent, by dragging or with the arrow keys. */
export function Splitter({ pane, label, edge, min, max }: Props): ReactNode {
  const width = useApp((app) => app.panes[pane]);
  function moveTo(handle: HTMLElement, place: (edgeAt: number) => number, save: boolean): void {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box) return;
    const wanted = edge === 'right' ? place(box.right) - box.left : box.right - place(box.left);
    setPanes({ [pane]: Math.round(Math.min(max, Math.max(min, wanted))) }, save);
  }
  return (
    <div
      className={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) moveTo(currentTarget, () => clientX, false);
      }}
      onLostPointerCapture={() => setPanes({})}
      onKeyDown={({ key, currentTarget }) => {
        const step = { ArrowLeft: -KEY_STEP_PX, ArrowRight: KEY_STEP_PX }[key];
        if (step) moveTo(currentTarget, (at) => at + step, true);
      }}
    />
  );
}
