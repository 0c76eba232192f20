package run

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
)

// tenant is what an app and a gateway have in common: a release, a scratch folder, and a view of the files.
type tenant struct {
	recipe    *recipe.Recipe
	installed *install.Installed
	sandboxes *sandbox.Opener
	// sealed says that it is to see none of the user's files.
	sealed bool

	scratch scratch
	view    view
}

// seesParents reports whether it can tell what the folders above its scratch folder hold.
func (t *tenant) seesParents() bool {
	return !t.sealed || t.sandboxes.Isolation != sandbox.Namespaces
}

func (t *tenant) makeScratch(ca []byte) (err error) {
	place, err := filepath.EvalSymlinks(sealedPlace)
	if t.seesParents() {
		place, err = choosePlace(openPlaces(), t.recipe)
	}
	if err == nil {
		t.scratch, err = newScratch(place, ca)
	}
	return err
}

func (t *tenant) chooseView() error {
	whole, err := machineView(t.installed, t.scratch)
	switch isolation := t.sandboxes.Isolation; {
	case isolation == sandbox.Namespaces && t.sealed:
		t.view = whole.relocated().sealed(whole, t.scratch)
	case isolation == sandbox.Namespaces:
		t.view = whole.withoutConfig(t.recipe)
	case isolation == sandbox.Landlock && t.sealed:
		t.view = whole.sealed(whole, t.scratch)
	default:
		t.view = whole
	}
	return err
}

// commandIn starts the release in a sandbox. Later layers of env override earlier ones.
func (t *tenant) commandIn(box *sandbox.Box, args []string, env ...map[string]string) sandbox.Command {
	return sandbox.Command{
		Args: append(t.view.program(t.scratch.program(t.recipe.Program)), args...),
		Env:  t.scratch.environment(box.Proxy.Addr().String(), slices.Insert(env, 0, t.view.runtimeEnv(t.scratch))...),
		Dir:  t.scratch.work(),
	}
}

// moveOut leaves no file behind. It fails if a file that could steer the program has come to lie above it.
func (t *tenant) moveOut() error {
	if t.scratch == "" {
		return nil
	}
	if !t.view.layout.Sealed {
		t.scratch.sweep(t.recipe.Litter)
	}
	os.RemoveAll(string(t.scratch))
	if t.seesParents() {
		return checkPlace(filepath.Dir(string(t.scratch)), t.recipe)
	}
	return nil
}

// serveHTTP answers a sandbox's connections until the server is closed.
func serveHTTP(listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with an error on Close
	return server
}
