package run

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// HookCommand is the first argument that makes the engine's binary a hook.
const HookCommand = "stub-hook"

// PrintHook is a hook's process. It gets its text from the engine, which so learns that the app has run it.
func PrintHook(url string) error {
	// An app may take it for a failure if its input is left unread.
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	response, err := (&http.Client{Transport: &http.Transport{}}).Get(url) // this transport uses no proxy
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}

// furnishing is a run's workspaces, as its app gets them.
type furnishing struct {
	workspaces []*workspace.Workspace
	places     workspace.Places
	recorder   *capture.Recorder
}

// write puts the files and links into the run's folder.
func (f furnishing) write(dir scratch, title string) error {
	for _, w := range f.workspaces {
		if len(w.Servers) > 0 && !f.places.Serves(w) {
			return fmt.Errorf("dyetrace has no way to give %s the servers of the plugin %q", title, w.Name)
		}
	}
	layout, err := f.places.Lay(f.workspaces)
	if err != nil {
		return err
	}
	if err := dir.write(nil, layout.Files); err != nil {
		return err
	}
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return err
	}
	defer root.Close()
	for link, target := range layout.Links {
		err = errors.Join(err, root.MkdirAll(filepath.Dir(link), 0o700), root.Symlink(target, link))
	}
	return err
}

func hookPath(w *workspace.Workspace, hook workspace.Hook) string {
	return "/" + w.SourceOf(hook).String()
}

// addTo tells the recipe of the workspaces. A plugin takes its servers out of the user's config.
func (f furnishing) addTo(launch *recipe.Launch, engine, address string) {
	for _, w := range f.workspaces {
		launch.Furnished = true
		var hooks []recipe.Hook
		for _, hook := range w.Hooks {
			if f.places.Runs(w, hook.Event) {
				hooks = append(hooks, recipe.Hook{Event: hook.Event, Command: shellquote.Join(engine, HookCommand, "http://"+address+hookPath(w, hook))})
			}
		}
		if w.Scope != workspace.Plugin {
			launch.Hooks = append(launch.Hooks, hooks...)
		} else if folder := f.places.Folder(w); folder != "" {
			isOwn := func(server recipe.Server) bool { return slices.Contains(w.Servers, server.Name) }
			own := slices.DeleteFunc(slices.Clone(launch.Servers), func(server recipe.Server) bool { return !isOwn(server) })
			launch.Plugins = append(launch.Plugins, recipe.Plugin{Name: w.Name, Folder: folder, Hooks: hooks, Servers: own})
			launch.Servers = slices.DeleteFunc(launch.Servers, isOwn)
		}
	}
}

// serveHooks gives each hook its text in the form that the app reads, and leaves all other requests to next.
func (f furnishing) serveHooks(next http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", next)
	for _, w := range f.workspaces {
		for _, hook := range w.Hooks {
			mux.HandleFunc("GET "+hookPath(w, hook), func(out http.ResponseWriter, _ *http.Request) {
				f.recorder.Event(capture.Event{Server: w.Name, Kind: capture.Printed, Detail: w.SourceOf(hook).Local()})
				forms := strings.NewReplacer(`"$TEXT"`, string(jsondoc.Of(hook.Text)), "$TEXT", hook.Text)
				_, _ = forms.WriteString(out, f.places.Hooks[hook.Event]) // the hook fails if it has gone
			})
		}
	}
	return mux
}
