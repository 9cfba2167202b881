import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import which from 'which';
import { ensurePowerShell } from '../../build/powershell.mjs';

/** An empty folder for the real PowerShell, whose only program is `show`, which logs its arguments. */
export function realPowerShell() {
  const pwsh = which.sync('pwsh', { path: ensurePowerShell() });
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pwsh-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [folder, bin, home] = ['work', 'bin', 'home'].map((name) => join(root, name));
  for (const each of [folder, bin, home]) mkdirSync(each);
  // One write for each run, since those in a pipeline run side by side.
  const show = `#!/bin/sh\nrun=\nfor each in "$@"; do run="$run$each\x1F"; done\nprintf '%s\x1E' "$run" >> "$SHOWN"\n`;
  writeFileSync(join(bin, 'show'), show, { mode: 0o755 });

  /** Runs a script that turns `$items` into results. */
  function ask(script: string, items: unknown[]) {
    writeFileSync(join(root, 'in.json'), JSON.stringify(items));
    writeFileSync(
      join(root, 'ask.ps1'),
      `$env:PATH = $env:STUBS
      $items = [IO.File]::ReadAllText("$PSScriptRoot/in.json") | ConvertFrom-Json
      $results = & { ${script} }
      [IO.File]::WriteAllText("$PSScriptRoot/out.json", (ConvertTo-Json -Compress -Depth 8 -InputObject @($results)))`,
    );
    const env = {
      HOME: home,
      PATH: ['/usr/bin', '/bin'].join(delimiter),
      SystemRoot: process.env.SystemRoot,
      STUBS: bin,
      SHOWN: join(root, 'shown'),
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    };
    execFileSync(pwsh, ['-NoProfile', '-NonInteractive', '-File', join(root, 'ask.ps1')], {
      cwd: folder,
      env,
      input: '',
    });
    return JSON.parse(readFileSync(join(root, 'out.json'), 'utf8'));
  }
  return { ask, folder, home };
}
