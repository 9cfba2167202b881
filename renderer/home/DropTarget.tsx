import { FolderPlus, ImagePlus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { attachImages } from '../composer/images.ts';
import { bridge, fireAndForget } from '../state/api.ts';
import { shownSession } from '../state/app.ts';

/** Makes the whole window take dropped folders, and a session take images. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState<'folders' | 'images'>();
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
    const kindOf = ({ dataTransfer }: DragEvent): typeof hovering =>
      shownSession() && [...(dataTransfer?.items ?? [])].some(({ type }) => type.startsWith('image/'))
        ? 'images'
        : 'folders';
    onFiles('dragover', (event) => setHovering(kindOf(event)));
    onFiles('dragleave', (event) => {
      if (event.relatedTarget === null) setHovering(undefined);
    });
    onFiles('drop', (event) => {
      setHovering(undefined);
      const session = shownSession();
      const files = [...(event.dataTransfer?.files ?? [])];
      if (session && kindOf(event) === 'images') void attachImages(session, files);
      else fireAndForget('addFolders', files.map((file) => bridge.pathOfDroppedFile(file)).filter(Boolean));
    });
    return () => listening.abort();
  }, []);
  if (!hovering) return null;
  return (
    <div className="drop-target">
      {hovering === 'images' ? <ImagePlus aria-hidden /> : <FolderPlus aria-hidden />}
      {hovering === 'images' ? 'Drop to add to your message' : 'Drop to add these folders'}
    </div>
  );
}
