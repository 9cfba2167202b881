import { FolderPlus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { act, bridge } from '../state/api.ts';

/** Makes the whole window take dropped folders. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: listening.signal },
      );
    onFiles('dragover', () => setHovering(true));
    onFiles('dragleave', (event) => setHovering(event.relatedTarget !== null));
    onFiles('drop', (event) => {
      setHovering(false);
      act(
        'addFolders',
        [...(event.dataTransfer?.files ?? [])].map((file) => bridge.pathOfDroppedFile(file)).filter(Boolean),
      );
    });
    return () => listening.abort();
  }, []);
  if (!hovering) return null;
  return (
    <div className="drop-target">
      <FolderPlus aria-hidden />
      Drop to add these folders
    </div>
  );
}
