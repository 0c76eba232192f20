package run

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// view is the file system that an app sees, and where it finds things there.
type view struct {
	layout sandbox.Layout
	// release is the folder of the app's install, and node that of its pinned Node.js, if it has one.
	release, node string
	// engine is dyetrace's own binary, which serves as each stdio server.
	engine    string
	installed *install.Installed
}

// interpreter is the path of the runtime's own program, or "".
func (v view) interpreter() string {
	switch runtime := v.installed.Runtime; {
	case runtime.Node != nil:
		return filepath.Join(v.node, runtime.Node.Executable)
	case runtime.Python != "":
		return filepath.Join(v.release, runtime.Python)
	default:
		return runtime.UsersNode
	}
}

// program is the start of the app's command line. own is the path of the recipe's own program, or "".
func (v view) program(own string) []string {
	executable := cmp.Or(own, filepath.Join(v.release, v.installed.Executable))
	if own != "" || v.installed.IsScript() || v.installed.Runtime.Python != "" {
		return []string{v.interpreter(), executable}
	}
	return []string{executable}
}

// runtimeEnv puts a pinned runtime on the app's PATH, and has it use the proxy.
func (v view) runtimeEnv(dir scratch) map[string]string {
	path := filepath.Dir(v.interpreter()) + ":" + systemPath
	switch runtime := v.installed.Runtime; {
	case runtime.Node != nil:
		return map[string]string{"PATH": path, "NODE_USE_ENV_PROXY": "1"}
	case runtime.Python != "":
		return map[string]string{"PATH": path, "SSL_CERT_FILE": dir.certificate(), "REQUESTS_CA_BUNDLE": dir.certificate(), "PYTHONDONTWRITEBYTECODE": "1"}
	}
	return nil
}

// machineView shows the machine's files as they are.
func machineView(installed *install.Installed, dir scratch) (view, error) {
	engine, err := os.Executable()
	v := view{layout: sandbox.Layout{Scratch: string(dir)}, release: installed.Dir, engine: engine, installed: installed}
	if node := installed.Runtime.Node; node != nil {
		v.node = node.Dir
	}
	return v, err
}

// withoutConfig hides the machine-wide config of all known apps, since some read each other's.
func (v view) withoutConfig(own *recipe.Recipe) view {
	for _, r := range append([]*recipe.Recipe{own}, recipe.AllBuiltin()...) {
		for _, path := range r.MachineConfig {
			v.layout.Mounts = append(v.layout.Mounts, sandbox.Mount{Kind: sandbox.Hidden, At: path})
		}
	}
	return v
}

// relocated gives the release and the engine paths that are the same on every machine, so that none
// of the user's can reach a capture. Only namespaces can do that.
func (v view) relocated() view {
	v.release, v.engine = "/opt/app", "/opt/dyetrace"
	if v.node != "" {
		v.node = "/opt/node"
	}
	return v
}

// sealed shows only the system, the app's release and its scratch folder. machine says where those really are.
func (v view) sealed(machine view, dir scratch) view {
	mounts := append(sandbox.System(dir.home()),
		sandbox.Mount{Kind: sandbox.ReadOnly, At: v.release, From: machine.release},
		sandbox.Mount{Kind: sandbox.ReadOnly, At: v.engine, From: machine.engine},
		sandbox.Mount{Kind: sandbox.Writable, At: string(dir), From: string(dir)},
	)
	if v.node != "" {
		mounts = append(mounts, sandbox.Mount{Kind: sandbox.ReadOnly, At: v.node, From: machine.node})
	}
	for _, file := range v.installed.Runtime.Files {
		mounts = append(mounts, sandbox.Mount{Kind: sandbox.ReadOnly, At: file, From: file})
	}
	v.layout.Sealed, v.layout.Mounts = true, mounts
	return v
}

// diagnosis names the machine-wide config that may have kept an app from starting. Landlock can refuse
// a file but not hide it, and Codex, Gemini CLI and Grok Build do not start if they cannot read a config that exists.
func (a *app) diagnosis(c *capture.Capture) string {
	present := presentConfig(a.agent.Recipe)
	if a.isolation != sandbox.Landlock || !a.sealed || len(present) == 0 || askedModel(c) {
		return ""
	}
	return "; Landlock kept the app from the machine-wide config in " + strings.Join(present, ", ") + ", which only namespaces can hide"
}

// presentConfig lists the machine-wide config that an app would find on this machine.
func presentConfig(app *recipe.Recipe) []string {
	return slices.DeleteFunc(slices.Clone(app.MachineConfig), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
