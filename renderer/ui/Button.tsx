import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  variant?: 'primary' | 'plain' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Shown beside the label, and kept out of the accessible name. */
  keys?: string;
}

export function Button({ variant = 'plain', icon: Icon, keys, children, className = '', ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`button ${variant} ${children ? '' : 'icon-only'} ${className}`}
      title={rest['aria-label']}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </button>
  );
}
