/** A clock that moves only when told to. */
export function fakeClock() {
  let now = 1_000_000;
  const timers = new Set<{ at: number; action: () => void }>();
  return {
    now: () => now,
    after(ms: number, action: () => void) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance(ms: number) {
      const end = now + ms;
      for (let next; (next = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at)[0]);) {
        timers.delete(next);
        now = Math.max(now, next.at);
        next.action();
      }
      now = end;
    },
    /** The wall clock moves on, and every timer is late. */
    sleep: (ms: number) => void (now += ms),
  };
}
