import { ChevronRight, Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { useToggle, useTranscript } from './items.ts';
import { runInWords } from './runs.ts';

/** Where an item stands in its run, and whether it is drawn. One that the person has opened or found always is. */
export function useFolding(seq: number): { inRun: boolean; leads: boolean; shown: boolean } {
  const first = useTranscript(({ runs }) => runs.get(seq)?.first);
  const opened = useTranscript(({ toggles }) => toggles[`run:${first}`] === true || `open:${seq}` in toggles);
  return { inRun: first !== undefined, leads: first === seq, shown: first === undefined || opened };
}

/** The line that stands for the run which begins at `seq`. */
export function RunLine({ seq }: { seq: number }): ReactNode {
  const [open] = useToggle(`run:${seq}`, false);
  const words = useTranscript(({ items, runs }) => {
    const run = runs.get(seq);
    return run && runInWords(items, run);
  });
  function toggle(): void {
    const { runs, toggles } = useTranscript.getState();
    // Closing a run also closes what was opened in it.
    const kept = Object.entries(toggles).filter(([key]) => !open || runs.get(Number(key.split(':')[1]))?.first !== seq);
    useTranscript.setState({ toggles: { ...Object.fromEntries(kept), [`run:${seq}`]: !open } });
  }
  return (
    <button type="button" className="tool-row run-line" aria-expanded={open} onClick={toggle}>
      <Layers aria-hidden />
      <span className="truncate">{words}</span>
      <ChevronRight aria-hidden className="chevron" />
    </button>
  );
}
