version: "2"
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      # These close what was only read, or remove what has usually been renamed.
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
        - (*github.com/go-git/go-git/v5/plumbing/format/objfile.Reader).Close
        - os.Remove
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [mergelog]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
