package study

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/mod/modfile"
)

// CUE v0.17 cannot import from cue.mod/gen, pkg or usr when it loads from an
// fs.FS. So the loader shows cue.mod as an ordinary folder of the module too, and
// points such imports there.
const vendorDir = "dyetrace-vendor"

// unvendor is the real name of a file that CUE knows by its name in vendorDir.
func unvendor(name string) string {
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(name, "/")+"/", vendorDir+"/"); ok {
		return path.Join("cue.mod", rest)
	}
	return name
}

// vendored is a file system that has vendorDir.
type vendored struct{ *files }

func (v vendored) Open(name string) (fs.File, error)     { return v.files.Open(unvendor(name)) }
func (v vendored) Stat(name string) (fs.FileInfo, error) { return v.files.Stat(unvendor(name)) }

// redirectImports points a file's imports of packages in cue.mod to vendorDir.
func (v vendored) redirectImports(file *ast.File) error {
	for spec := range file.ImportSpecs() {
		imported := ast.ParseImportPath(unquote(spec.Path.Value))
		for _, area := range []string{"gen", "pkg", "usr"} {
			if _, err := v.files.Stat(path.Join("cue.mod", area, imported.Path)); err != nil || !strings.Contains(imported.Path, ".") {
				continue
			}
			source, err := fs.ReadFile(v.files, "cue.mod/module.cue")
			if err != nil {
				return err
			}
			module, err := modfile.ParseNonStrict(source, "cue.mod/module.cue")
			if err != nil {
				return err
			}
			imported.Path = path.Join(ast.ParseImportPath(module.Module).Path, vendorDir, area, imported.Path)
			spec.Path.Value = strconv.Quote(imported.String())
			break
		}
	}
	return nil
}
