version: "2"
linters:
  default: standard
  enable: [misspell, unconvert, revive, copyloopvar]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
    staticcheck:
      # Errors of the array package start with the op's name, such as "Add: …".
      checks: [all, -ST1005, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
