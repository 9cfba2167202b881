import './markdown.css';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CopyButton } from './CopyButton.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { Highlighted } from './Highlighted.tsx';
import { Link } from './Link.tsx';

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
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

/** Untrusted Markdown. Raw HTML is shown as the text that it is. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ErrorBoundary fallback={<pre>{text}</pre>}>
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </ErrorBoundary>
    </div>
  );
});
