version: "3"

vars:
  # The compilers that `task judges` installs are found here.
  JUDGES: '{{.JUDGES | default (joinPath .ROOT_DIR "bin/tools/judges")}}'
  WITH_JUDGES: PATH="$PATH:{{.JUDGES}}/bin"

tasks:
  default:
    silent: true
    cmd: task --list

  dev:
    desc: Serve on 127.0.0.1:7331, and reload the browser on every change
    deps: [dev:assets, dev:server]

  dev:assets:
    internal: true
    cmd: "{{.TASK_EXE}} --watch assets"

  dev:server:
    internal: true
    vars:
      PORT: "{{.PORT | default 7331}}"
      SERVER_PORT: "{{add1 .PORT}}"
    cmd: >-
      go tool templ generate --watch --watch-pattern '(\.go|\.templ|static/dist/.+)$'
      --cmd 'go run . serve --addr 127.0.0.1:{{.SERVER_PORT}} --data bin/dev-data --base-url http://127.0.0.1:{{.PORT}}'
      --proxy http://127.0.0.1:{{.SERVER_PORT}} --proxyport {{.PORT}} --open-browser=false

  generate:
    desc: Rebuild the templ code and static/dist, which are committed
    cmds:
      - go tool templ generate -log-level warn
      - task: assets
      - npm --prefix static run --silent copy-xz

  assets:
    desc: Rebuild static/dist alone
    dir: static
    deps: [node-modules]
    sources: ["src/**/*"]
    method: none
    cmd: npm run --silent build

  node-modules:
    internal: true
    run: once
    dir: static
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --no-audit --no-fund

  build:
    desc: Build bin/kernmap
    env: { CGO_ENABLED: "0" }
    cmd: go build -trimpath -o bin/kernmap{{exeExt}} .

  site:
    desc: Write the static site into dist/site
    cmd: go run ./internal/cmd/site {{.CLI_ARGS}}

  test:
    desc: Run every test
    cmd: '{{.WITH_JUDGES}} go test ./... {{.CLI_ARGS}}'

  lint:
    desc: Check the Go module, the Go code, the TypeScript, the Python and the workflows
    deps: [node-modules, python-linters]
    env:
      # The cache holds absolute paths, so one that is shared reports the files of another checkout.
      GOLANGCI_LINT_CACHE: '{{joinPath .ROOT_DIR "bin/tools/golangci-lint-cache"}}'
    cmds:
      - go mod tidy -diff
      - go vet ./...
      - GOOS=js GOARCH=wasm go vet ./web/staticsite/wasm
      - golangci-lint run
      - sed -n '/^```yaml/,/^```/{/^```/!p;}' docs/static-site.md | actionlint -
      - sed -n '/^name:/,/^```/{/^```/!p;}' docs/pull-requests.md | sed 's|OWNER/kernmap@main|./|' | actionlint -stdin-filename action.yml -
      # actionlint checks only a workflow's steps, so the action's are put into one.
      - |
        { printf 'on:\n  workflow_call:\n    inputs:\n'
          sed -n '/^inputs:/,/^runs:/s/^  \([a-z-]*\):$/      \1: {type: string}/p' action.yml
          printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n'
          sed '1,/^  steps:/d' action.yml
        } | actionlint -
      - npm --prefix static run --silent lint
      - npm --prefix static run --silent check
      - bin/tools/python/bin/ruff check
      - bin/tools/python/bin/mypy

  python-linters:
    internal: true
    status: [test -x bin/tools/python/bin/mypy]
    cmds:
      - python3 -m venv bin/tools/python
      - bin/tools/python/bin/pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

  judges:
    desc: Install LLVM 23 and 24, and the compilers of ROCm and Triton, from their Python packages
    cmd: conformance/judges/install '{{.JUDGES}}'

  accuracy:
    desc: Count exact, undetermined and wrong answers against each installed compiler; FOLDER adds its .ll files
    silent: true
    cmd: >-
      cd conformance && {{.WITH_JUDGES}} go test -run TestAccuracy -timeout 0
      -modules {{.MODULES | default 200}} -seed {{.SEED | default 1}} -only '{{.ONLY}}' {{if .FOLDER}}-folder '{{if osIsAbs .FOLDER}}{{.FOLDER}}{{else}}{{joinPath .USER_WORKING_DIR .FOLDER}}{{end}}'{{end}}

  intrinsics:
    desc: Write the table of intrinsics again, from every release's own
    cmd: >-
      {{.WITH_JUDGES}} LD_LIBRARY_PATH='{{.JUDGES}}/lib' python3 conformance/judges/intrinsics.py engine/target/intrinsics.txt

  record:
    desc: Record llc's answers for the test kernels again
    cmd: '{{.WITH_JUDGES}} go test ./conformance -run TestRecorded -record'

  fuzz:
    desc: Run each fuzz target for TIME (5m), or only those that match ONLY
    vars:
      TIME: '{{.TIME | default "5m"}}'
      ONLY: '{{.ONLY | default "."}}'
    silent: true
    cmd: |
      set -e
      git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' | grep '{{.ONLY}}' | while read -r file target; do
        go test -run '^$' -fuzz "^$target\$" -fuzztime '{{.TIME}}' -fuzzminimizetime 1s "./${file%/*}"
      done

  bench:
    desc: "Measure kernmap beside LLVM's tools; add real files with: task bench -- FOLDER"
    deps: [build]
    cmds:
      - go run ./internal/cmd/bench -kernmap bin/kernmap {{.CLI_ARGS}}
      - go test -p 1 -run '^$' -bench . -benchmem ./...
      - go run ./internal/cmd/site
      - go test ./browsertest -run '^$' -bench StaticSite -benchtime 50x -site ../dist/site

  release:
    desc: Pack an archive for each platform, and their checksums, into dist
    cmd: go run ./internal/cmd/release {{.CLI_ARGS}}

  wheel:
    desc: Pack a Python wheel for each platform into dist
    cmd: go run ./internal/cmd/release -wheels {{.CLI_ARGS}}

  test:wheel:
    desc: Install this platform's wheel in a fresh environment, and test it there
    cmds:
      - task: wheel
        vars: { CLI_ARGS: "-version v0.0.0-test -platforms {{OS}}/{{ARCH}}" }
      - defer: rm -f dist/kernmap-0.0.0+test-*.whl
      - '{{.WITH_JUDGES}} python/tests/run dist/kernmap-0.0.0+test-*.whl'
