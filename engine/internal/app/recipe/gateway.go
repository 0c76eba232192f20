package recipe

import (
	"errors"
	"slices"

	"cuelang.org/go/cue"
	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Gateway is what a gateway's recipe has and an app's lacks. schema/gateway.cue explains each field.
type Gateway struct {
	Bridges   []Bridge
	Providers []ModelProvider
	Takes     []string
	Stateless bool
}

// Bridge is the transport on each side of a gateway for MCP.
type Bridge struct{ App, Server string }

// ModelProvider is someone whom a gateway can call for a model.
type ModelProvider struct{ Name, Model string }

// ForModel reports whether it stands before the model, and not before the servers.
func (g Gateway) ForModel() bool { return len(g.Providers) > 0 }

// Serves reports whether a gateway before the model takes an app's requests.
func (g Gateway) Serves(app *Recipe) bool {
	return g.Takes == nil || slices.Contains(g.Takes, app.Provider)
}

// Front is how a gateway is reached from the app's side, and how it gets out.
type Front struct {
	Transport string `json:"transport"`
	Port      uint16 `json:"port"`
	Proxy     string `json:"proxy"`
}

// GatewayRunField is the value of the run field in a gateway's recipe.
func GatewayRunField(settings Settings, launch Launch) cue.Value {
	server := Server{Transport: "stdio", Args: []string{}}
	if len(launch.Servers) > 0 {
		server = launch.Servers[0]
	}
	input := struct {
		Version string `json:"version"`
		platform
		Home string `json:"home"`
		CA   string `json:"ca"`
		Key  string `json:"key"`
		Front
		Server      Server `json:"server"`
		CommandLine string `json:"commandLine"`
		Provider    string `json:"provider"`
		Model       string `json:"model"`
	}{
		settings.Version, platformOf(settings.Version), launch.Home, launch.CA, launch.Key, launch.Front,
		server, shellquote.Join(append([]string{server.Command}, server.Args...)...), settings.Provider, settings.Model,
	}
	return cueschema.Context().CompileString(string(jsondoc.Of(input)))
}

func (r *Recipe) checkGateway() error {
	if r.book.IsGateway(r.App) && r.ForModel() == (len(r.Bridges) > 0) {
		return errors.New("it needs either bridges or providers")
	}
	return nil
}
