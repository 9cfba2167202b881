import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { fireAndForget } from '../state/api.ts';
import { Button } from './Button.tsx';

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    fireAndForget('copyText', text);
    setCopied(true);
  };
  return (
    <Button
      variant="quiet"
      className="copy"
      icon={copied ? Check : Copy}
      aria-label="Copy"
      onClick={copy}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
