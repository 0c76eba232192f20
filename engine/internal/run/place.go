package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

// sealedPlace holds the scratch folders of apps that see an empty folder there.
const sealedPlace = "/tmp"

// openPlaces can hold the scratch folder of an app that sees the machine's folders. Those that no other user can
// write to come first. The home folder and Linux's TMPDIR are left out, since apps put the path into their requests.
func openPlaces() []string {
	places := []string{fmt.Sprint("/run/user/", os.Getuid()), "/var/cache"}
	if runtime.GOOS == "darwin" {
		places = append(places, os.TempDir())
	}
	return append(places, "/tmp", "/var/tmp")
}

// choosePlace finds the first folder that can be written to, and in and above which nothing would steer the app.
func choosePlace(places []string, app *recipe.Recipe) (string, error) {
	var steered error
	for _, place := range places {
		place, err := filepath.EvalSymlinks(place)
		if err != nil || unix.Access(place, unix.W_OK) != nil {
			continue
		}
		if err = checkPlace(place, app); err == nil {
			return place, nil
		}
		steered = cmp.Or(steered, err)
	}
	return "", cmp.Or(steered, errors.New("there is no folder for temporary files"))
}

// checkPlace fails if a folder, or one above it, holds a file that the app would take instructions or settings from.
func checkPlace(folder string, app *recipe.Recipe) error {
	for _, name := range slices.Concat([]string{".git", "AGENTS.md", "CLAUDE.md"}, app.ReadsAbove) {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s lies above the run's folder, where it could steer %s; move it away", path, app.Title)
		}
	}
	if parent := filepath.Dir(folder); parent != folder {
		return checkPlace(parent, app)
	}
	return nil
}
