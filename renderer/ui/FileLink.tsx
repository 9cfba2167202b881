import { createContext, type ReactNode, use } from 'react';
import { fireAndForget } from '../state/api.ts';
import { filePlaceOf } from './file-places.ts';

/** The folder whose files the links below it may open. */
export const LinkedFolder = createContext<string | undefined>(undefined);

function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}

/** Opens a file of the working folder in the editor. Any other target stays plain text. */
export function FileLink({ href, children }: { href: string; children?: ReactNode }): ReactNode {
  const folder = use(LinkedFolder);
  const place = folder === undefined ? undefined : filePlaceOf(decoded(href), folder);
  if (folder === undefined || !place) return <span>{children}</span>;
  return (
    <a
      href="#"
      className="file-link"
      title={`Open ${place.path}${place.line ? ` at line ${place.line}` : ''}`}
      onClick={(event) => {
        event.preventDefault();
        fireAndForget('openLinkedFile', { folder, ...place });
      }}
    >
      {children}
    </a>
  );
}
