// Package scaffold writes the files with which a study starts.
package scaffold

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue/format"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/recording"
	"github.com/dyetrace/dyetrace/schema"
)

//go:embed starter.cue
var starter []byte

// Options say what kind of study to start.
type Options struct {
	// Module also makes the folder a CUE module with a copy of the schema, for CUE's own tools.
	// In a folder that has a study, that only adds or refreshes the module.
	Module bool
	// Server is recorded for the study. If it is nil, the study has a made-up one.
	Server *recording.Server
	// FirstCall names a tool of that server, for a live experiment on what makes a model call it first.
	FirstCall string
	Prompts   []string
	// Agents are as for engine.ParseReleases. Default: the default apps.
	Agents []string
}

// Init starts a study in a folder, or in a .cue file, and returns the files that it wrote. It replaces none of the user's.
func Init(ctx context.Context, path string, options Options) (written []string, err error) {
	dir, name, recordingName := path, "study.cue", "recording.json"
	if filepath.Ext(path) == ".cue" {
		dir, name = filepath.Split(path)
		recordingName = strings.TrimSuffix(name, ".cue") + "." + recordingName
	}
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	switch {
	case options.check() != nil:
		return nil, options.check()
	case exists(name) && (!options.Module || options.Server != nil):
		return nil, fmt.Errorf("%s exists already", filepath.Join(dir, name))
	case exists(recordingName) && options.Server != nil:
		return nil, fmt.Errorf("%s exists already", filepath.Join(dir, recordingName))
	}
	files, source := map[string][]byte{}, starter
	if options.Server != nil {
		var recorded *recording.Recording
		if source, recorded, err = options.ofOwnServer(ctx, recordingName); err != nil {
			return nil, err
		}
		files[recordingName] = recorded.JSON()
	}
	if options.Module {
		source = fmt.Appendf(nil, "package study\n\nimport %q\n\nschema.#Study & {\n%s\n}\n", schema.ImportPath, bytes.TrimSpace(source))
		files["cue.mod/module.cue"] = []byte(study.ModuleFile)
	}
	if files[name], err = format.Source(source, format.Simplify()); err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return exists(name) })
	if options.Module {
		for name, source := range cueschema.Files() {
			files[study.SchemaDir+"/"+name] = source
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(dir, name)
		if err := resultsdir.WriteFile(target, files[name]); err != nil {
			return written, err
		}
		written = append(written, target)
	}
	return written, nil
}
