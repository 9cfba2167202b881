const FOLDERS = [
  String.raw`windows/sys(tem32|native)(/windowspowershell/v1\.0)?`,
  String.raw`program files/(powershell/[\w-]+|git/(usr/)?(bin|cmd)|windowsapps/microsoft\.powershell\w[\w.]*)`,
  String.raw`users/[^/.][^/]*/appdata/local/microsoft/windowsapps`,
];
const PROGRAM = new RegExp(`^(c:|/c)/(${FOLDERS.join('|')})/[^/]+$`, 'i');

/** True for a program in one of the folders where Windows, PowerShell and Git for Windows keep theirs. */
export const isInWindowsFolder = (path: string): boolean => PROGRAM.test(path.replaceAll('\\', '/'));
