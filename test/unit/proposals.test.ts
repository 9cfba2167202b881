import { expect, test } from 'vitest';
import { gateFor } from '../support/gate.ts';

const raw = String.raw;
const mcp = (tool: string) => ({ kind: 'mcp', server: 'shop', tool, args: '{}' });
const skill = (name: string) => ({ kind: 'other', tool: 'Skill', args: JSON.stringify({ skill: name }) });

test.each([
  ['rtk git push origin fix', ['Bash(rtk git push origin fix)'], 'rtk git push origin fix', 'rtk git push origin main'],
  ['rtk cargo test -q', ['Bash(rtk cargo test *)'], 'rtk cargo test cart', 'rtk cargo install x'],
  ['rtk --version', ['Bash(rtk --version)'], 'rtk --version', 'rtk make'],
  ['chronic npm run e2e', ['Bash(chronic npm run e2e *)'], 'chronic npm run e2e -- cart', 'chronic npm run other'],
  ['mise exec -- go test .', ['Bash(mise exec -- go test *)'], 'mise exec -- go test ./cart', 'mise exec -- sh x'],
  ['gh api repos/shop/app/pulls/1', ['ReadGitHub'], 'gh api repos/shop/app/issues', 'gh api repos/shop/app -f a=1'],
  ['op vault list', ['Bash(op vault list *)'], 'op vault list --format json', 'op vault edit x'],
  ['git -C . add src', ['Bash(git add *)'], 'git add docs', 'git -C .. add src'],
  ['node --run dev', ['Bash(node --run dev *)'], 'node --run dev -- -p 1', 'node --run other'],
  ['rg -z x src', ['Bash(rg -z x src)'], 'rg -z x src', 'rg --pre sh x src'],
  [
    'git push -u origin fix',
    ['Bash(git push -u origin fix)', 'Bash(git push origin fix)'],
    'git push origin fix',
    'git push origin main',
  ],
  [mcp('github_get_issue'), ['mcp__shop__github_get_*'], mcp('github_get_diff'), mcp('github_close_issue')],
  [mcp('close_issue'), ['mcp__shop__close_issue'], mcp('close_issue'), mcp('close_project')],
  [skill('review'), ['Skill(review *)'], skill('review'), skill('reviewer')],
])('for %j, %j covers the next such call and no other kind', async (first, proposals, next, different) => {
  const { judge, outcome, core } = await gateFor();
  expect((await judge(first)).proposals).toEqual(proposals);
  core.rules.granted('s', proposals);
  expect([await outcome(first), await outcome(next)]).toEqual(['allowed', 'allowed']);
  expect(await outcome(different)).not.toBe('allowed');
});

test('Routine knows the many spellings of routine work', async () => {
  const { strays, repo } = await gateFor({ allow: ['Routine'] });
  const routine = raw`
    git -C ${repo} add -A
    git -C src commit -m x
    git -c core.fsmonitor=false commit -m x
    pnpm --filter=web test
    pnpm -Fweb run check-types
    npm --prefix=web run lint
    node --run test
    mise run test:ci
    mise exec -- prettier --check .
    node_modules/.bin/vitest run
    rtk cargo test
    go run ./cmd/shop
    ./target/debug/shop --help
    CART_DEBUG=1 npm test
    GOCACHE=/tmp/go-cache go test ./...
    mv src/a.ts src/deep/a.ts
    cp src/a.ts /tmp/a-copy.ts
    cd /tmp && echo x > note.txt
    ps aux
    gh api repos/shop/app/pulls`;
  expect(await strays('allowed', routine)).toEqual([]);
  const other = raw`
    git -C .. commit -m x
    git -c core.editor=./x commit
    pnpm --filter=web exec x
    node --run deploy
    mise run db:reset:test
    mise exec -- sh x
    rtk git push
    go run example.com/tool@latest
    ./target/debug/shop deploy
    NODE_OPTIONS=--require=x npm test
    HUSKY=0 git commit -m x
    NODE_TLS_REJECT_UNAUTHORIZED=0 npm test
    RUN_LIVE_TESTS=1 npm test
    GOCACHE=../cache go test ./...
    mv src/deep docs
    mv package.json src/old
    cp ../other/a.ts src/
    ps eww
    gh api repos/shop/app/pulls -f title=x`;
  expect(await strays('asks|insists', other)).toEqual([]);
});
