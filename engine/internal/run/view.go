package run

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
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
func machineView(agent Agent, dir scratch) (view, error) {
	engine, err := os.Executable()
	v := view{layout: sandbox.Layout{Scratch: string(dir)}, release: agent.Installed.Dir, engine: engine, installed: agent.Installed}
	if node := agent.Installed.Runtime.Node; node != nil {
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

// sealed shows only the system, the app's release and its scratch folder. The release and the engine
// get paths that are the same on every machine, so that none of the user's can reach a capture.
func (v view) sealed(dir scratch) view {
	const release, node, engine = "/opt/app", "/opt/node", "/opt/dyetrace"
	mounts := append(sandbox.System(dir.home()),
		sandbox.Mount{Kind: sandbox.ReadOnly, At: release, From: v.release},
		sandbox.Mount{Kind: sandbox.ReadOnly, At: engine, From: v.engine},
		sandbox.Mount{Kind: sandbox.Writable, At: string(dir), From: string(dir)},
	)
	if v.node != "" {
		mounts, v.node = append(mounts, sandbox.Mount{Kind: sandbox.ReadOnly, At: node, From: v.node}), node
	}
	for _, file := range v.installed.Runtime.Files {
		mounts = append(mounts, sandbox.Mount{Kind: sandbox.ReadOnly, At: file, From: file})
	}
	v.layout.Sealed, v.layout.Mounts, v.release, v.engine = true, mounts, release, engine
	return v
}

// presentConfig lists the machine-wide config that an app would find on this machine.
func presentConfig(app *recipe.Recipe) []string {
	return slices.DeleteFunc(slices.Clone(app.MachineConfig), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
