import { Fragment, type ReactNode, useDeferredValue, useEffect, useMemo } from 'react';
import { create } from 'zustand';
import type { Span } from '../../shared/action.ts';
import { EscapedText } from './EscapedText.tsx';
import type { Token } from './highlighter.ts';

const MAX_HIGHLIGHTED_CHARS = 15_000;

const useHighlighter = create<{ tokenize?: (code: string, language: string) => Token[] }>(() => ({}));
let loading: Promise<void> | undefined;

/** Cuts tokens at the spans' edges, and marks the pieces inside. */
function markSpans(tokens: Token[], spans: Span[]): Token[] {
  const edges = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let offset = 0;
  return tokens.flatMap(({ text, className = '' }) => {
    const from = offset;
    const to = from + text.length;
    offset = to;
    const starts = [from, ...edges.filter((edge) => edge > from && edge < to)];
    return starts.map((start, index) => ({
      text: text.slice(start - from, (starts[index + 1] ?? to) - from),
      className: spans.some((span) => span.start <= start && start < span.end) ? `${className} marked` : className,
    }));
  });
}

interface Props {
  code: string;
  language?: string;
  marks?: Span[];
  /** Spell out invisible characters. */
  exact?: boolean;
}

/** Code, plain at first and coloured once the highlighter has loaded. */
export function Highlighted({ code, language, marks, exact }: Props): ReactNode {
  // Deferred, or all the code on screen would be coloured in the task that loads the highlighter.
  const tokenize = useDeferredValue(useHighlighter((state) => state.tokenize));
  const wanted = code.length <= MAX_HIGHLIGHTED_CHARS ? language : undefined;
  useEffect(() => {
    if (wanted)
      loading ??= import('./highlighter.ts').then((loaded) => useHighlighter.setState({ tokenize: loaded.tokenize }));
  }, [wanted]);
  const tokens = useMemo(
    () => (wanted && tokenize ? tokenize(code, wanted) : [{ text: code }]),
    [code, wanted, tokenize],
  );
  return (marks?.length ? markSpans(tokens, marks) : tokens).map(({ text, className }: Token, index) => {
    const content = exact ? <EscapedText text={text} /> : text;
    return className ? (
      <span key={index} className={className}>
        {content}
      </span>
    ) : (
      <Fragment key={index}>{content}</Fragment>
    );
  });
}
