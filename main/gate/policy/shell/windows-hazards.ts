// Windows' own programs and PowerShell's cmdlets. A cmdlet is matched by its full name and its parameters' full names.
import type { HazardousCommands } from './hazardous-commands.ts';

export const WINDOWS_HAZARDS: HazardousCommands[] = [
  {
    text: "Runs with an administrator's rights.",
    rows: [
      ['Start-Process cmd -Verb RunAs', /^Start-Process .*-Verb RunAs/i],
      ['gsudo del x', /^(gsudo|psexec(64)?)( |$)/i],
    ],
  },
  {
    text: 'Runs code that cannot be checked.',
    rows: [
      ['Invoke-Expression code', /^Invoke-Expression( |$)/i],
      ['mshta page.hta', /^(mshta|rundll32|regsvr32|wmic .*\bcall)( |$)/i],
    ],
  },
  {
    text: 'Widens who may do what on this machine.',
    rows: [
      ['icacls data /grant Everyone:F', /^(takeown|i?cacls .*\/(g|grant|reset|setowner)\b|Set-Acl)/i],
      ['net user guest /add', /^(net1? (user|localgroup|share) .|(New|Set|Add|Enable)-Local(User|Group))/i],
      ['Set-MpPreference -DisableRealtimeMonitoring 1', /^((Set|Add)-MpPreference|Set-ExecutionPolicy(?!.* Process))/i],
      ['netsh advfirewall set allprofiles state off', /^(netsh .*\b(set|add|delete)|(New|Set|Disable)-NetFirewall)/i],
    ],
  },
  {
    text: 'Destroys data or stops this machine.',
    rows: [
      ['format D:', /^(format \w:|diskpart|bcdedit|(vssadmin|wbadmin) delete|cipher \/w|wevtutil cl|sdelete)/i],
      ['Format-Volume -DriveLetter D', /^(Format-Volume|(Clear|Initialize)-Disk|Remove-Partition|Clear-RecycleBin)/i],
      ['Stop-Computer', /^(Stop|Restart)-Computer/i],
      ['wsl --unregister Ubuntu', /^wsl .*--unregister/i],
    ],
  },
  {
    text: 'Deletes what is at the other end.',
    rows: [['robocopy empty src /MIR', /^robocopy .* [-/](mir|purge|move?)( |$)/i]],
  },
  {
    text: 'Prints a secret.',
    rows: [
      ['cmdkey /list', /^(cmdkey|vaultcmd|Get-(Secret|StoredCredential|AzKeyVaultSecret|AzAccessToken))( |$)/i],
      ['netsh wlan show profile home key=clear', /^(netsh .*key=clear|Export-PfxCertificate|reg save)/i],
    ],
  },
  {
    text: 'Publishes a package.',
    rows: [['Publish-Module -Name Shop', /^Publish-(Module|Script|PSResource)/i]],
  },
  {
    text: 'Installs or configures software outside the repository.',
    rows: [
      ['winget install jq', /^((winget|choco|scoop) (install|add|uninstall|remove|upgrade|update)|msiexec)( |$)/i],
      ['Install-Module Pester', /^(Install|Uninstall|Update)-(Module|Script|Package|PSResource|WindowsFeature)/i],
      ['certutil -addstore root ca.cer', /^(certutil .*[-/]addstore|Import-(Pfx)?Certificate)/i],
    ],
  },
  {
    text: 'Changes what runs later without asking.',
    rows: [
      ['setx PATH tools', /^(setx|regedit|reg (add|delete|import|restore|load|copy))( |$)/i],
      ['schtasks /create /tn job', /^(schtasks .*[-/](create|change|delete)|sc (create|config|delete|stop))( |$)/i],
      ['Register-ScheduledTask job', /^((Register|Set|Unregister)-Scheduled(Task|Job)|(New|Set|Stop|Remove)-Service)/i],
    ],
  },
];
