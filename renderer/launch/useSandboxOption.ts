import { useState } from 'react';
import { obstacleToSandbox } from '../sandbox/containment.ts';
import { useApp } from '../state/app.ts';

interface SandboxOption {
  checked: boolean;
  /** A ticked option stays usable without the sandbox, since an unattended launch is refused until it is unticked. */
  disabled: boolean;
  detail: string;
  onChange: (checked: boolean) => void;
}

/** The sandbox as an option of a launch. */
export function useSandboxOption(): SandboxOption {
  const enabled = useApp((app) => app.settings.values.sandbox.enabled);
  const status = useApp((app) => app.sandbox);
  const [checked = enabled, onChange] = useState<boolean>();
  const obstacle = obstacleToSandbox(status);
  return {
    checked,
    disabled: obstacle !== undefined && !checked,
    detail: obstacle?.message ?? 'Contained commands run unasked',
    onChange,
  };
}
