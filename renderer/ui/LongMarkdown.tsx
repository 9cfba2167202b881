import type { ReactNode } from 'react';
import { Markdown } from './Markdown.tsx';
import { PlainText } from './PlainText.tsx';

const MAX_RENDERED_CHARS = 50_000;

/** Markdown of unknown length. Past what can be laid out quickly, it is shown as its source. */
export function LongMarkdown({ text }: { text: string }): ReactNode {
  return text.length <= MAX_RENDERED_CHARS ? <Markdown text={text} /> : <PlainText text={text} label="Full text" />;
}
