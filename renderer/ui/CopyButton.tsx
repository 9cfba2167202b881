import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { act } from '../state/api.ts';
import { Button } from './Button.tsx';

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    act('copyText', text);
    setCopied(true);
  };
  return (
    <Button
      look="quiet"
      className="copy"
      icon={copied ? Check : Copy}
      aria-label="Copy"
      onClick={copy}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
