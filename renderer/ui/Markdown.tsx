import './markdown.css';
import { memo, type ReactNode, useEffect } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { CopyButton } from './CopyButton.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { FileLink } from './FileLink.tsx';
import { Highlighted } from './Highlighted.tsx';
import { isWebAddress, Link } from './Link.tsx';
import { blockDirections, fileLinks } from './markdown-plugins.ts';

const OPTIONS: Options = {
  // One tilde means "about" or a range, and agents write for a terminal, which keeps their line breaks.
  remarkPlugins: [[remarkGfm, { singleTilde: false }], remarkBreaks],
  rehypePlugins: [blockDirections, fileLinks],
  // No target reaches the page as it is: the two kinds of link check theirs.
  urlTransform: (target) => target,
};

const COMPONENTS: Components = {
  a: ({ href = '', children }) =>
    isWebAddress(href) ? <Link href={href}>{children}</Link> : <FileLink href={href}>{children}</FileLink>,
  // Loading an image would tell its host, and could carry data out in its address.
  img: ({ src, alt }) => <Link href={src}>[Image{alt ? `: ${alt}` : ''}]</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  pre({ node }) {
    const block = node?.children[0];
    if (block?.type !== 'element') return null;
    const code = block.children
      .map((child) => (child.type === 'text' ? child.value : ''))
      .join('')
      .replace(/\n$/, '');
    const language = /language-(\S+)/.exec([block.properties.className].flat().join(' '))?.[1];
    return (
      <div className="code-block">
        <pre>
          <Highlighted code={code} language={language} />
        </pre>
        <CopyButton text={code} />
      </div>
    );
  },
};

let hasParsed = false;
/** The parser's first run is slow however short the text is, since its code is compiled then. */
export const isParserCold = (): boolean => !hasParsed;

/** Untrusted Markdown. Raw HTML is shown as the text that it is. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  useEffect(() => {
    hasParsed = true;
  }, []);
  return (
    <div className="markdown">
      <ErrorBoundary fallback={<pre>{text}</pre>}>
        <ReactMarkdown {...OPTIONS} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </ErrorBoundary>
    </div>
  );
});
