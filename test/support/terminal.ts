import { expect, type Page } from '@playwright/test';

/** The terminal on screen, by its stable names. */
export function terminalIn(page: Page) {
  const panel = page.getByRole('region', { name: 'Terminal panel' });
  const input = page.getByRole('textbox', { name: 'Terminal input' });
  const screen = panel.locator('.xterm-rows');
  return {
    panel,
    input,
    screen,
    tab: (name: string) => panel.getByRole('button', { name, exact: true }),
    async run(line: string) {
      await input.focus();
      await page.keyboard.insertText(line);
      await page.keyboard.press('Enter');
    },
    /** Selects the last row that holds this text. */
    async select(text: string) {
      const { x, y } = await screen.locator('> div', { hasText: text }).last().boundingBox();
      await page.mouse.click(x + 4, y + 4, { clickCount: 3 });
    },
  };
}

/** Resolves once the shell shows its prompt. */
export async function openTerminal(page: Page) {
  await page.getByRole('button', { name: 'Terminal', exact: true }).click();
  const terminal = terminalIn(page);
  await expect(terminal.screen).toContainText(/[$#]/);
  return terminal;
}
