import { ALL_EDITS, READ_GITHUB } from '../../../../shared/rules.ts';

const words = (list: string): string[] => list.trim().split(/\s*,\s*/);
const each = (programs: string, tasks: string): string[] =>
  words(programs).flatMap((program) => words(tasks).map((task) => `${program} ${task}`));

const SCRIPTS =
  'test, lint, build, check, typecheck, type-check, types, format, fmt, coverage, e2e, compile, generate, codegen';
const JS_TOOLS =
  'tsc, vitest, jest, mocha, eslint, prettier, biome, stylelint, markdownlint, markdownlint-cli2, playwright test, cypress run, vue-tsc, svelte-check, oxlint, vite build, next build, next lint, astro check, astro build, ng test, ng build, ng lint, nx test, nx build, nx lint, prisma generate, prisma format, prisma validate';
const PYTHON_TOOLS =
  'pytest, unittest, ruff, mypy, pyright, black, isort, flake8, pylint, tox, coverage, sqlfluff, mkdocs build, sphinx-build, dbt compile, dbt test';
const RUBY_TOOLS = 'rspec, rubocop, standardrb, rails test, rails routes, rails generate, rails g, rake test';

const PHP_TOOLS = 'phpunit, pest, phpstan, psalm, pint, phpcs, php-cs-fixer';

const COMMANDS = [
  ...each(
    'npm, npm run, pnpm, pnpm run, pnpm -r, pnpm -w, npx turbo, npx turbo run, yarn, yarn run, bun run, make, just',
    SCRIPTS,
  ),
  ...words(JS_TOOLS),
  ...each('npx, bunx, pnpm, pnpm exec, yarn', JS_TOOLS),
  ...each('python -m, python3 -m, .venv/bin/python -m, uv run, uv run python -m, poetry run', PYTHON_TOOLS),
  ...words(PYTHON_TOOLS).flatMap((tool) => [tool, `.venv/bin/${tool}`]),
  ...each('python, python3, uv run python', 'manage.py test, manage.py check, manage.py makemigrations'),
  ...words(RUBY_TOOLS).flatMap((tool) => [tool, `bin/${tool}`, `bundle exec ${tool}`]),
  ...each('cargo', 'build, check, run, test, nextest, clippy, fmt, bench, doc, tree'),
  ...each('go', 'build, generate, test, vet, fmt, doc, list, mod verify, mod why, mod graph, mod tidy, tool cover'),
  ...each(
    './gradlew, gradle',
    'build, test, check, clean, compileJava, compileTestJava, compileKotlin, assemble, assembleDebug, spotlessApply, spotlessCheck, dependencies, lint, lintDebug, testDebugUnitTest, ktlintCheck, ktlintFormat, detekt',
  ),
  ...each('mvn, ./mvnw', 'compile, test, verify, package, clean test, clean verify, dependency:tree'),
  ...each('dotnet, swift', 'build, test, format, restore, clean'),
  ...each('deno', 'test, check, lint, fmt'),
  ...each('mix', 'compile, test, format, credo'),
  ...each('bazel, sbt, zig, stack, cabal', 'build, test'),
  ...each('php artisan', 'test, route:list'),
  ...each('composer', 'test, validate, show, dump-autoload'),
  ...words(PHP_TOOLS).flatMap((tool) => [`vendor/bin/${tool}`, `./vendor/bin/${tool}`]),
  ...each('npm, pnpm, yarn', 'ls, list, why, outdated, view, info'),
  ...each('mise', 'ls, which, current, tasks ls'),
  ...each('python -m, python3 -m', 'json.tool, py_compile, compileall'),
  ...each('terraform, tofu', 'fmt, validate'),
  ...each('flutter, dart', 'test, analyze, format'),
  ...each('gh', 'pr view, pr list, pr checks, pr diff, issue view, issue list, run view, run list'),
  ...each(
    'git',
    'add, commit, checkout, switch, branch, mv, stash, fetch, pull, merge, cherry-pick, revert, restore, rm, ls-remote, apply --check, apply --cached',
  ),
  ...words(
    'bun test, gofmt, golangci-lint run, cmake -S, cmake -B, cmake --build, ctest, clang-format, clang-tidy, shellcheck, hadolint, actionlint, yamllint, tflint, helm lint, swiftlint, staticcheck, goimports, node --test, node --check, bash -n, bats, lsof, pgrep, mkdir, mktemp, touch, sed -i, rm, rmdir, pip list, pip show',
  ),
];
const DOCUMENTATION =
  words(`developer.mozilla.org, nodejs.org, www.typescriptlang.org, react.dev, reactnative.dev, nextjs.org, vite.dev, vitest.dev,
  docs.python.org, docs.djangoproject.com, docs.pytest.org, docs.sqlalchemy.org, docs.pydantic.dev, fastapi.tiangolo.com, docs.rs, doc.rust-lang.org,
  go.dev, pkg.go.dev, docs.oracle.com, docs.spring.io, docs.gradle.org, kotlinlang.org, developer.android.com, developer.apple.com,
  guides.rubyonrails.org, api.rubyonrails.org, docs.ruby-lang.org, en.cppreference.com, cmake.org, learn.microsoft.com, kubernetes.io, docs.docker.com,
  registry.terraform.io, developer.hashicorp.com, docs.aws.amazon.com, www.postgresql.org, docs.github.com,
  vuejs.org, angular.dev, svelte.dev, tailwindcss.com, expressjs.com, jestjs.io, playwright.dev, eslint.org, docs.npmjs.com, www.prisma.io,
  flask.palletsprojects.com, pandas.pydata.org, numpy.org, docs.astral.sh, www.php.net, laravel.com, hexdocs.pm, docs.flutter.dev, git-scm.com`);
// With an argument, most of these would install a package of the agent's choosing.
const WITHOUT_ARGUMENTS = words(
  'make, npm install, pnpm install, yarn install, bundle install, uv sync, poetry install, pod install, go mod download, bun install, composer install, mix deps.get, flutter pub get, pip install -r requirements.txt, pip install -e ., npm ci, source .venv/bin/activate, . .venv/bin/activate, ps, ps aux, ps -ef',
);

/**
 * What `Routine` stands for: editing the repository and scratch files, its usual builds, tests and linters, local git work and reading
 * GitHub and well-known documentation. Deleting any folder but build output is a hazard, and still asks.
 */
export const ROUTINE_RULES = [
  ALL_EDITS,
  READ_GITHUB,
  ...DOCUMENTATION.map((host) => `WebFetch(domain:${host})`),
  ...COMMANDS.map((command) => `Bash(${command}:*)`),
  ...WITHOUT_ARGUMENTS.map((command) => `Bash(${command})`),
];
