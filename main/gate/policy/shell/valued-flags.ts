// Which flags take a value, for the programs whose flags decide on a hazard, a file or a destination.
import { letters } from './options.ts';

const CONTAINERS = `${letters('cefHlmpuvw')} --env --env-file --volume --workdir --user --name --network --entrypoint
  --platform --mount --publish --label --memory --cpus --add-host --context --host --file --profile --project-name`;
const PACKAGES = '-w -C -F --workspace --filter --prefix --dir --cwd --registry --tag';

const VALUED = new Map(
  Object.entries({
    curl: `${letters('AbcCdDeEFHKmoPQrtTuUwxXyYz')} --data --data-raw --data-binary --data-ascii --data-urlencode --json
      --form --form-string --header --request --upload-file --user --user-agent --referer --cookie --cookie-jar --config
      --dump-header --output --output-dir --write-out --max-time --connect-timeout --retry --retry-delay --proxy --url
      --resolve --connect-to --unix-socket --cert --key --quote`,
    wget: `${letters('aeiBOoPtTUwAR')} --output-document --directory-prefix --header --method --post-data --post-file
      --body-data --body-file --user-agent --timeout --tries`,
    ssh: letters('bcDEeFIiJLlmOopQRSWw'),
    scp: letters('cFiJloPS'),
    rsync: '-e -f -T --rsh --exclude --include --filter --port',
    docker: CONTAINERS,
    podman: CONTAINERS,
    'docker-compose': CONTAINERS,
    npm: PACKAGES,
    pnpm: PACKAGES,
    bun: PACKAGES,
    gh: `${letters('bBfFHqRtX')} --repo --method --field --raw-field --header --jq --template --input --search --label`,
    glab: `${letters('fFHRX')} --repo --method --field --raw-field --header --input`,
    kubectl: `${letters('clnos')} --namespace --context --selector --container`,
    pg_restore: letters('dfFhIjLnNpPStTU'),
    ansible: '-a -m -i --args',
    gsutil: '-h -o -x -j',
    python: '-c -m -W -X',
    perl: '-e -E -I -M -m -F',
    ruby: '-e -r -I -C -E',
    node: '-e -p -r --eval --print --require --import',
    touch: '-d -r -t',
    truncate: '-s -r',
    mkdir: '-m',
    shred: '-n -s',
  }),
);

/** Empty for a program whose flags are not known. */
export const valuedFlagsOf = (program: string): string => VALUED.get(program.replace(/(?<=^python)[\d.]+$/, '')) ?? '';
