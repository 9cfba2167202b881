import { create } from 'zustand';
import type { Image } from '../../shared/inputs.ts';
import { IMAGE_TYPES, MAX_IMAGE_BYTES, MOST_IMAGES } from '../../shared/limits.ts';
import type { Session } from '../../shared/session.ts';
import { useApp } from '../state/app.ts';
import { showProblem } from '../state/toasts.ts';

/** The images in each session's unsent message. */
export const useImages = create<Record<string, Image[] | undefined>>(() => ({}));

export const editImages = (sessionId: string, edit: (images: Image[]) => Image[]): void =>
  useImages.setState((all) => ({ [sessionId]: edit(all[sessionId] ?? []) }));

export async function attachImages({ id, agentId }: Session, files: File[]): Promise<void> {
  const agent = useApp.getState().agents.find((each) => each.id === agentId);
  const refuse = (message: string): void =>
    showProblem({ message, hint: 'Save it in the repository, and name it with `@`.' });
  if (!agent?.takesImages) return refuse(`${agent?.name ?? agentId} does not take images.`);
  for (const file of files) {
    const mimeType = IMAGE_TYPES.find((type) => type === file.type);
    if (!mimeType) refuse(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
    else if (file.size > MAX_IMAGE_BYTES) refuse(`${file.name} is over ${MAX_IMAGE_BYTES / 2 ** 20} MiB.`);
    else {
      const data = (await file.bytes()).toBase64();
      // Count after reading, since another paste may have added images meanwhile.
      const count = useImages.getState()[id]?.length ?? 0;
      if (count >= MOST_IMAGES) refuse(`A message holds at most ${MOST_IMAGES} images.`);
      else editImages(id, (images) => [...images, { mimeType, data }]);
    }
  }
}
