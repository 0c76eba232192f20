package resultsdir_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
)

func TestOnlyAFolderOfResultsAloneIsMadePrivate(t *testing.T) {
	for beside, private := range map[string]bool{"fixed.patch": true, "main.go": false} {
		dir := filepath.Join(t.TempDir(), "out")
		err := errors.Join(resultsdir.WriteFile(dir+"/run.json", []byte(`{"format": 1}`)), resultsdir.WriteFile(dir+"/"+beside, nil), os.Chmod(dir, 0o755))
		if err := errors.Join(err, resultsdir.MakePrivate(dir)); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Stat(dir)
		_, err = os.Stat(dir + "/.gitignore")
		if (info.Mode().Perm() == 0o700) != private || (err == nil) != private {
			t.Errorf("with %s in it, the folder has the mode %v, and its .gitignore gives %v", beside, info.Mode(), err)
		}
	}
}
