// With the sandbox off, Unattended runs what no rule covers, unless that changes something on another machine.
import { expect, test } from 'vitest';
import { gateFor } from '../support/gate.ts';

const raw = String.raw;
const mcp = (tool: string, input = {}) => ({ kind: 'mcp', server: 'shop', tool, args: JSON.stringify(input) });
const other = (tool: string, input = {}) => ({ kind: 'other', tool, args: JSON.stringify(input) });

test.each([
  [
    'verb',
    raw`
    rabbitmqctl reset
    rabbitmqctl force_reset
    rabbitmqadmin purge queue name=orders
    op vault delete x
    restic -r s3:example.com/backups forget --prune
    borg prune --keep-last 1 backups
    velero backup delete nightly
    nats stream rm orders
    nats pub orders.new hello
    ldcli flags update --flag beta
    stripe customers del cus_1
    doppler configs delete staging
    etcdctl del --prefix /
    kafka-consumer-groups.sh --group shop --reset-offsets --execute
    kafka-configs.sh --bootstrap-server example.com:9092 --alter --entity-name orders
    kafka-delete-records.sh --offset-json-file all.json
    rpk topic delete orders
    newtool projects archive shop
    newtool --verbose -p shop widgets destroy 7
    newtool apps:destroy shop
    newtool deleteWidget 7
    azcopy rm https://example.com/files
    b2 delete-bucket files
    gh pr merge 12 --squash
    gh pr review 12 --approve
    gh workflow run deploy.yml
    gh issue comment 3 --body list
    gh run rerun 5
    kubectl apply -f web.yaml
    kubectl rollout restart deploy/web
    kubectl label pod web status=old
    kubectl run get --image=alpine
    kubectl exec web -- touch /data/x
    helm upgrade web ./chart
    aws s3 cp dump.sql s3://backups/
    aws s3 sync . s3://site
    aws ec2 stop-instances --instance-ids i-1
    aws logs put-retention-policy --log-group-name app
    aws logs delete-log-group --log-group-name app
    aws events disable-rule --name nightly
    aws ec2 create-snapshot --volume-id v
    az disk delete --snapshot old
    gcloud compute snapshots create nightly
    az monitor log-analytics workspace create
    go run ./cmd/deploy
    hdfs dfs -rm -r /data
    java -jar ci.jar delete-job nightly
    pnpm wrangler kv key put a b
    bq query 'insert into t values (1)'
    vault write auth/token/create
    ansible-playbook site.yml
    terraform import aws_vpc.main vpc-1
    vercel
    npx newtool deploy
    make deploy-staging
    ./scripts/deploy.sh
    python3 scripts/upload_assets.py`,
  ],
  [
    'method',
    raw`
    glab api -X DELETE projects/1
    glab api projects/1/issues -f title=x
    gh api repos/shop/app/issues -ftitle=x
    gh api graphql -f query='mutation { closeIssue }'
    curl -sXPOST https://example.com/orders
    curl --request=PUT https://example.com/orders/1
    curl -d a=1 example.com
    curl -T dump.sql ftp://example.com/
    curl --json '{}' "$URL"
    curl -d a=1 http://localhost@example.com/
    curl -d a=1 http://localhost:3000 https://example.com
    curl --upload-f dump.sql https://example.com
    curl -H 'X-HTTP-Method-Override: PUT' https://example.com
    curl -X GET https://example.com --next -d a=1 https://example.com
    wget --post-data=a=1 https://example.com
    http example.com/orders item=1
    http DELETE example.com/orders/1
    az rest --method patch --url https://example.com
    python3 -c "import requests; requests.post('https://example.com')"
    node -e "fetch('https://example.com', { method: 'DELETE' })"`,
  ],
  [
    'destination',
    raw`
    git push origin main
    git -C src push
    rtk git push
    chronic git push
    ssh host "rm -rf ./build"
    ssh host 'systemctl reload nginx'
    ssh host 'echo x > notes'
    ssh host <<END⏎touch x⏎END
    scp src/a.ts host:/srv/
    rsync -a src/ host:/srv/
    docker -H ssh://host restart web
    docker --context prod compose up -d
    psql -h db.example.com -c "insert into t values (1)"
    psql -hdb.example.com -f change.sql
    mysql --host=db.example.com shop < docs/guide.md
    mongosh mongodb://db.example.com --eval 'db.users.insertOne({})'
    redis-cli -h cache.example.com set a 1
    redis-cli -h cache.example.com config set dir info
    newtool --server https://example.com frobnicate
    newtool -H bmc.example.com power off
    newtool ldap://example.com frobnicate
    dbt run --target prod
    mongosh db.example.com/shop --eval 'db.users.insertOne({})'
    echo hi | mail team@example.com
    echo 'disable server web/1' | nc example.com 9999`,
  ],
])('a command that changes something elsewhere is denied, by its %s', async (_, lines) => {
  expect(await (await gateFor()).strays('denied', lines, 'unattended')).toEqual([]);
});

test('local work, and reading from elsewhere, still run', async () => {
  const lines = raw`
    npm test && npm install left-pad && npm rm left-pad
    make clean check
    cargo build --release
    cargo remove serde
    go mod tidy
    python3 -m pytest -k delete
    python3 scripts/report.py
    node scripts/build.js
    newtool check --all
    ./target/debug/shop add apples
    npx prisma generate
    npx shadcn add button
    npx create-vite web
    npx playwright install chromium
    python3 manage.py migrate
    alembic upgrade head
    bin/rails db:migrate
    docker compose up -d
    docker rm web
    git fetch && git pull && git commit -m push
    git push --dry-run
    gh pr view 12
    gh release list
    gh issue list --label delete --state open
    tmux kill-session -t dev
    gh run download 5
    gh api repos/shop/app/pulls
    gh api -X GET search/issues -f q=delete
    gh api graphql -f query='{ viewer { login } }'
    kubectl get pods -n shop
    kubectl logs web
    kubectl rollout status deploy/web
    kubectl apply --dry-run=client -f web.yaml
    aws s3 ls
    aws s3 cp s3://backups/dump.sql .
    aws ec2 describe-instances
    aws logs tail app
    gcloud run services list
    kafka-topics.sh --bootstrap-server example.com:9092 --list
    terraform plan
    terraform init
    rabbitmqctl list_queues
    restic snapshots
    curl -fsSL https://example.com/a.json
    curl -G -d q=1 https://example.com
    curl -X POST -d a=1 http://localhost:3000/orders
    ssh host ls
    scp host:/srv/app.log .
    psql -c 'insert into t values (1)'
    psql -h db.example.com -c 'select 1'
    redis-cli -h cache.example.com get a`;
  expect(await (await gateFor()).strays('allowed', lines, 'unattended')).toEqual([]);
});

test('tools are judged by their verb too, in their name or in their arguments', async () => {
  const { outcome } = await gateFor();
  const changing = [
    mcp('merge_pull_request'),
    mcp('createIssue'),
    mcp('slack_post_message'),
    mcp('get_or_create_customer'),
    mcp('frobnicate'),
    mcp('query', { sql: 'insert into t values (1)' }),
    mcp('api_request', { method: 'POST' }),
    mcp('issues', { action: 'close' }),
    other('RemoteTrigger', { action: 'create' }),
    other('RemoteTrigger', { action: 'run' }),
    other('PushNotification'),
  ];
  const reading = [
    mcp('get_release'),
    mcp('github_list_pull_requests'),
    mcp('resolve-library-id'),
    mcp('query', { sql: 'select 1' }),
    mcp('issues', { action: 'list' }),
    other('RemoteTrigger', { action: 'list' }),
    other('LSP', { operation: 'hover' }),
  ];
  for (const action of changing) expect.soft([action, await outcome(action, 'unattended')]).toEqual([action, 'denied']);
  for (const action of reading) expect.soft([action, await outcome(action, 'unattended')]).toEqual([action, 'allowed']);
});

test('the denial names the rule that is missing, and that rule allows it', async () => {
  const { judge, outcome, core } = await gateFor({ allow: ['Routine'] });
  expect((await judge('gh pr merge 12', 'unattended')).reason).toContain('Bash(gh pr merge *)');
  core.rules.granted('s', ['Bash(gh pr merge *)']);
  expect(await outcome('gh pr merge 12', 'unattended')).toBe('allowed');
});
