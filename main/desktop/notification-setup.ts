// What each system wants before it shows a notification.
import type { Problem } from '../../shared/problem.ts';

/** Windows shows one only under the id of a Start menu entry: the installer's, or that of a pinned Electron. */
export function appUserModelId(platform: NodeJS.Platform, packaged: boolean, execPath: string): string | undefined {
  if (platform !== 'win32') return undefined;
  return packaged ? 'app.gatehouse.desktop' : execPath;
}

export function notificationProblem(platform: NodeJS.Platform, packaged: boolean, detail?: string): Problem {
  if (platform === 'darwin')
    return {
      message: 'macOS did not show a notification, so the Dock icon bounces instead.',
      hint: 'Allow Gatehouse under Notifications in System Settings. macOS shows none for an app that is not signed.',
      detail,
    };
  const message = 'The system did not show a notification, so the window flashes in the taskbar instead.';
  if (platform !== 'win32') return { message, hint: 'Install libnotify and a notification service.', detail };
  const hint = packaged
    ? "Allow Gatehouse under Notifications in Windows' settings."
    : 'Use the installer, or pin `electron.exe` to the Start menu.';
  return { message, hint, detail };
}
