import { type ComponentProps, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { keyName } from '../../shared/keys.ts';
import { Button } from '../ui/Button.tsx';

/** The buttons of the request on screen, by shortcut. Only one request is on screen at a time. */
const buttons = new Map<string, HTMLButtonElement>();

/** Clicks the button whose shortcut this is, so that a key can do nothing that a click could not. */
export function pressShortcut(event: KeyboardEvent): void {
  // Windows reports AltGr as Ctrl Alt, and a letter that is typed with it must answer nothing.
  if (event.altKey) return;
  const button = buttons.get(`${event.shiftKey ? 'shift+' : ''}${keyName(event).toLowerCase()}`);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
}

interface Props extends Omit<ComponentProps<typeof Button>, 'ref'> {
  /** What is pressed together with Ctrl or ⌘, such as `enter` or `shift+a`. */
  shortcut: string;
}

export function ShortcutButton({ shortcut, ...rest }: Props): ReactNode {
  const ref = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (ref.current) buttons.set(shortcut, ref.current);
    return () => {
      buttons.delete(shortcut);
    };
  }, [shortcut]);
  return <Button ref={ref} data-shortcut={shortcut} {...rest} />;
}
