version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # work at package init slows every command
    - gocritic
    - intrange
    - mirror
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
        # These return their receiver, which is an error.
        - (*kernmap/engine/diag.Diagnostic).At
        - (*kernmap/engine/diag.Diagnostic).AtByte
        - (*kernmap/engine/diag.Diagnostic).Prefix
        - (*kernmap/engine/diag.Diagnostic).Reword
        - (*kernmap/engine/diag.Diagnostic).Try
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-naming
        - name: error-return
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling
    paths:
      - static/node_modules

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [kernmap]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
