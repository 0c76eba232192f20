package audit

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// project reads the files of Options.Workspace. It is nil if the audit has none.
func (o Options) project() (*workspace.Snapshot, error) {
	if o.Workspace == "" {
		return nil, nil
	}
	snapshot, err := workspace.ReadProject(o.Workspace, assess.InstructionFiles())
	if err != nil {
		return nil, err
	}
	return snapshot, o.checkSeal(snapshot)
}

// checkSeal refuses an import from outside the project where nothing could keep an app from following it.
func (o Options) checkSeal(snapshot *workspace.Snapshot) error {
	outward := firstOutwardImport(snapshot)
	if outward == "" {
		return nil
	}
	sandboxes, err := sandbox.NewOpener(func(string) {})
	if err != nil {
		return err
	}
	if err := sandboxes.Settle(false); err != nil {
		return &engine.BrokenOff{Cause: err}
	}
	if sandboxes.Isolation == sandbox.ProcessGroup {
		return fmt.Errorf("%s: this imports a file from outside the project, and the apps cannot be sealed off from it here; audit on Linux, or take the import out", path.Join(o.Workspace, outward))
	}
	return nil
}

// firstOutwardImport is the file and line of one that could reach the user's files, or "". An app's home is empty, so "~/" cannot.
func firstOutwardImport(snapshot *workspace.Snapshot) string {
	for _, at := range slices.Sorted(maps.Keys(snapshot.Files)) {
		for _, imported := range workspace.Imports(path.Dir(at), declaration.ReadFile(at, snapshot.Files[at])) {
			_, missing := os.Lstat(imported.Path)
			if imported.Leaves() && (strings.Contains(imported.Path, "..") || path.IsAbs(imported.Path) && missing == nil) {
				return fmt.Sprintf("%s:%d", at, imported.Line)
			}
		}
	}
	return ""
}
