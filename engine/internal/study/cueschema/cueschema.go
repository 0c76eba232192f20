// Package cueschema compiles the embedded CUE schema.
package cueschema

import (
	"bytes"
	"io/fs"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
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

// Context builds the engine's own CUE values, which combine with those of any study.
var Context = sync.OnceValue(func() *cue.Context { return cuecontext.New() })

// Definition compiles "Study", "Observed", "Recipe" or "Gateway", each from its own file.
// In #Study the others are left open, since they are checked apart.
func Definition(name string) cue.Value {
	file := strings.ToLower(name) + ".cue"
	source, err := schema.Language.ReadFile(file)
	must(err)
	switch name {
	case "Study":
		source = append(source, "\n#Observed: _\n#Recipe: _\n#Gateway: _\n"...)
	case "Gateway": // it uses parts of an app's recipe
		source = append(source, bytes.TrimPrefix(Files()["recipe.cue"], []byte("package schema"))...)
	}
	syntax, err := parser.ParseFile(Prefix+file, source)
	must(err)
	return Context().BuildFile(syntax).LookupPath(cue.MakePath(cue.Def(name)))
}

// must stops at an error in the embedded files, which any test would have met.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
