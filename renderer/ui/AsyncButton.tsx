import { LoaderCircle } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';

/** A button that shows its action under way, and takes no second click meanwhile. */
export function AsyncButton({
  action,
  icon,
  ...rest
}: ComponentProps<typeof Button> & { action: () => Promise<unknown> }): ReactNode {
  const [busy, setBusy] = useState(false);
  function run(): void {
    if (busy) return;
    setBusy(true);
    void action().finally(() => setBusy(false));
  }
  return (
    <Button
      {...rest}
      icon={busy ? LoaderCircle : icon}
      className={busy ? 'busy' : undefined}
      aria-busy={busy}
      onClick={run}
    />
  );
}
