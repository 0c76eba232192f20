// Package language compiles the embedded CUE schema.
package language

import (
	"io/fs"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/parser"

	"github.com/dyetrace/dyetrace/schema"
)

// Prefix starts the file name in every position within the schema.
const Prefix = "dyetrace:"

// Files returns the schema's files by name.
func Files() map[string][]byte {
	names, err := fs.Glob(schema.Language, "*.cue")
	must(err)
	files := map[string][]byte{}
	for _, name := range names {
		files[name], err = schema.Language.ReadFile(name)
		must(err)
	}
	return files
}

// Compile builds the named files of the schema as one package.
func Compile(ctx *cue.Context, names ...string) cue.Value {
	instance := build.NewContext().NewInstance("", nil)
	for _, name := range names {
		source, err := schema.Language.ReadFile(name)
		must(err)
		file, err := parser.ParseFile(Prefix+name, source)
		must(err)
		must(instance.AddSyntax(file))
	}
	return ctx.BuildInstance(instance)
}

// must stops at an error in the embedded files, which any test would have met.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
