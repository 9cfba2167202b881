import { LoaderCircle, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { invokeWithToast } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';

/** Runs the sandbox's self-test again. */
export function CheckAgain(): ReactNode {
  const [busy, setBusy] = useState(false);
  async function check(): Promise<void> {
    if (busy) return;
    setBusy(true);
    const result = await invokeWithToast('checkSandbox');
    setBusy(false);
    if (result.ok && result.value.state === 'unavailable') showNotice('The sandbox is still unavailable.');
  }
  return (
    <Button icon={busy ? LoaderCircle : RefreshCw} className={busy ? 'busy' : undefined} onClick={() => void check()}>
      Check again
    </Button>
  );
}
