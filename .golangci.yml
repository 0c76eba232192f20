version: "2"
run:
  build-tags: [wide]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        # A buffered writer reports its first error when it is flushed.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteString
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [initialize, catalog, tokenizer, color, center]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
