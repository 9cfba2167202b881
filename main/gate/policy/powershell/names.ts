// What a command's name stands for in PowerShell.
import { oneOf } from '../shell/pattern-table.ts';

/** Each cmdlet with its aliases, those of Windows PowerShell 5.1 included. */
const NAMES = `
  Add-Content ac, Add-PSSnapin asnp, Clear-Content clc, Clear-History clhy, Clear-Host clear cls, Clear-Item cli,
  Clear-ItemProperty clp, Clear-Variable clv, Compare-Object compare diff, Compress-Archive, Connect-PSSession cnsn,
  Convert-Path cvpa, ConvertFrom-Csv, ConvertFrom-Json, ConvertFrom-StringData, ConvertTo-Csv, ConvertTo-Json,
  Copy-Item copy cp cpi, Copy-ItemProperty cpp, Disable-PSBreakpoint dbp, Disconnect-PSSession dnsn,
  Enable-PSBreakpoint ebp, Enter-PSSession etsn, Exit-PSSession exsn, Expand-Archive, Export-Alias epal,
  Export-Clixml, Export-Csv epcsv, ForEach-Object % foreach, Format-Custom fc, Format-Hex fhx, Format-List fl,
  Format-Table ft, Format-Wide fw, Get-Alias gal, Get-ChildItem dir gci ls, Get-CimInstance gcim, Get-Clipboard gcb,
  Get-Command gcm, Get-Content cat gc type, Get-Date, Get-Error gerr, Get-FileHash, Get-History ghy h history,
  Get-Item gi, Get-ItemProperty gp, Get-ItemPropertyValue gpv, Get-Job gjb, Get-Location gl pwd, Get-Member gm,
  Get-Module gmo, Get-Process gps ps, Get-PSBreakpoint gbp, Get-PSCallStack gcs, Get-PSDrive gdr, Get-PSSession gsn,
  Get-Service gsv, Get-Unique gu, Get-Variable gv, Get-WmiObject gwmi, Group-Object group, Import-Alias ipal,
  Import-Csv ipcsv, Import-Module ipmo, Import-PSSession ipsn, Invoke-CimMethod icim, Invoke-Command icm,
  Invoke-Expression iex, Invoke-History ihy r, Invoke-Item ii, Invoke-RestMethod irm, Invoke-WebRequest iwr curl wget,
  Invoke-WmiMethod iwmi, Join-Path, Join-String, Measure-Command, Measure-Object measure, Move-Item mi move mv,
  Move-ItemProperty mp, New-Alias nal, New-Item ni, New-Module nmo, New-PSDrive ndr mount, New-PSSession nsn,
  New-Variable nv, Out-File, Out-GridView ogv, Out-Host oh, Out-Null, Out-Printer lp, Out-String, Pop-Location popd,
  Push-Location pushd, Receive-Job rcjb, Receive-PSSession rcsn, Remove-CimInstance rcim,
  Remove-Item del erase rd ri rm rmdir, Remove-ItemProperty rp, Remove-Job rjb, Remove-Module rmo,
  Remove-PSBreakpoint rbp, Remove-PSDrive rdr, Remove-PSSession rsn, Remove-Variable rv, Remove-WmiObject rwmi,
  Rename-Item ren rni, Rename-ItemProperty rnp, Resolve-Path rvpa, Select-Object select, Select-String sls,
  Set-Alias sal, Set-CimInstance scim, Set-Clipboard scb, Set-Content sc, Set-Item si, Set-ItemProperty sp,
  Set-Location cd chdir sl, Set-PSBreakpoint sbp, Set-StrictMode, Set-Variable set sv, Set-WmiInstance swmi,
  Sort-Object sort, Split-Path, Start-Job sajb, Start-Process saps start, Start-Service sasv, Start-Sleep sleep,
  Stop-Job spjb, Stop-Process kill spps, Stop-Service spsv, Tee-Object tee, Test-Path, Trace-Command trcm,
  Wait-Job wjb, Where-Object ? where, Write-Error, Write-Host, Write-Output echo write, Write-Verbose, Write-Warning,
  mkdir md`;

const ROWS = NAMES.split(',').map((row) => row.trim().split(' '));
const BY_NAME = new Map(ROWS.flatMap((names) => names.map((name) => [name.toLowerCase(), names] as const)));

/** PowerShell has these aliases only on Windows. Elsewhere they are the system's programs. */
export const PROGRAM_ELSEWHERE = oneOf('cat cp cpp diff kill ls mkdir mount mv ps rm rmdir sleep sort tee lp');

/** Only Windows PowerShell has these aliases. */
export const PROGRAM_IN_7 = oneOf('curl wget sc');

const READING_VERB = 'get|find|search|select|show|test|measure|compare|resolve|read|convert|convertto|convertfrom';
const CHANGING_VERB = [
  'add|clear|copy|disable|dismount|enable|export|format|grant|import|initialize|install|invoke|mount|move|new|out',
  'publish|register|remove|rename|repair|reset|restart|restore|revoke|save|send|set|start|stop|suspend|unblock',
  'uninstall|unpublish|unregister|update|write|connect|enter',
].join('|');
const CMDLET = new RegExp(`^(?:${READING_VERB}|(${CHANGING_VERB}))-[a-z\\d]+$`, 'i');
const WORKS_HERE =
  /^(invoke-(pester|build|psake|scriptanalyzer|formatter)|(stop|remove)-job|new-(guid|timespan)|format-hex)$/i;

/** A cmdlet's own name and then its aliases. Nothing for a program. */
export function namesOf(typed: string): string[] | undefined {
  const name = typed.replace(/^(Microsoft\.PowerShell\.\w+|CimCmdlets)\\/i, '');
  return BY_NAME.get(name.toLowerCase()) ?? (CMDLET.test(name) ? [name] : undefined);
}

/** Windows has a cmdlet for every setting of the machine, and its verb is all that the gate knows of most. */
export const changesByItsVerb = (name: string): boolean => !!CMDLET.exec(name)?.[1] && !WORKS_HERE.test(name);

/** They run code that is not in the line, or change what later names, variables and paths mean. */
export const HIDES_CODE = new RegExp(
  `^(${[
    String.raw`(set|new|import|remove|export)-alias|(set|new|clear|remove|get)-variable|(import|new)-module|new-psdrive`,
    String.raw`add-(type|member|pssnapin|history)|new-object|update-(type|format)data|set-ps(breakpoint|debug)`,
    String.raw`invoke-(command|history|item|\w{3}method)|start-(thread)?job|register-\w+event|trace-command`,
    String.raw`(enter|import)-pssession|(set|clear)-item|import-clixml|start-transcript`,
  ].join('|')})$`,
  'i',
);
