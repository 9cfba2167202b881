import type { ReactNode } from 'react';

// Controls, bidirectional marks, zero-width characters, and spaces other than the plain one.
const INVISIBLE = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const nameOf = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Text with its invisible characters spelled out, so that what is read is what runs. */
export function EscapedText({ text }: { text: string }): ReactNode {
  return text.split(INVISIBLE).map((part, index) =>
    index % 2 ? (
      <span key={index} className="invisible-character">
        {nameOf(part)}
      </span>
    ) : (
      part
    ),
  );
}
