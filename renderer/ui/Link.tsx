import type { ReactNode } from 'react';
import { fireAndForget } from '../state/api.ts';

export const isWebAddress = (href: string): boolean => /^https?:\/\//i.test(href);

/** Opens in the browser. Anything but http(s) stays plain text. */
export function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !isWebAddress(href)) return <span>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        fireAndForget('openLink', href);
      }}
    >
      {children}
    </a>
  );
}
