package recipe

import (
	"io/fs"
	"strings"

	"github.com/dyetrace/dyetrace/schema"
)

// Builtin lists the apps that need no recipe from the user.
func Builtin() []string { return apps.builtin() }

// Gateways lists the gateways that need none.
func Gateways() []string { return gateways.builtin() }

// kind is what a recipe is for.
type kind struct {
	files              fs.FS
	folder, definition string
	// needed are the fields without which a study's recipe only changes the built-in one of its name.
	needed []string
}

var (
	apps     = &kind{schema.Apps, "apps/", "Recipe", []string{"title", "releases", "package", "provider", "args"}}
	gateways = &kind{schema.Gateways, "gateways/", "Gateway", []string{"title", "releases", "package", "args"}}
)

func (k *kind) builtin() []string {
	paths, _ := fs.Glob(k.files, k.folder+"*.cue") // the pattern is well formed
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(strings.TrimPrefix(path, k.folder), ".cue")
	}
	return paths
}
