import { ChevronRight } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    // The modal kind injects a style sheet, which the content security policy refuses.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  onSelect: () => void;
  detail?: string;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ detail, children, ...rest }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" {...rest}>
      {children}
      {detail && <small>{detail}</small>}
    </DropdownMenu.Item>
  );
}

export function SubMenu({
  label,
  detail,
  children,
}: {
  label: string;
  detail?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="menu-item opens">
        <span className="grow">{label}</span>
        <small>{detail}</small>
        <ChevronRight aria-hidden />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent className="menu" sideOffset={4} alignOffset={-5} collisionPadding={8}>
          {children}
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Group className="menu-group" aria-label={label}>
      {label && <DropdownMenu.Label className="menu-label">{label}</DropdownMenu.Label>}
      {children}
    </DropdownMenu.Group>
  );
}
