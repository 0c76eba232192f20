package study

import (
	"cmp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/errors"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Hop is a gateway on an agent's way to its servers, or to its model.
type Hop struct {
	Gateway string `json:"gateway"`
	Version string `json:"-"`
	recipe.Choice
	// Transport is "" unless the study chose one. Provider and Model are "" unless it stands before the model.
	Transport string `json:"transport,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Model     string `json:"model,omitempty"`
	// MayUseFiles says that the study has written its recipe, or a part of it.
	MayUseFiles bool `json:"-"`
	// Offers has its transport on the app's side, by the transport of the server at the end of the way.
	Offers map[string]string `json:"-"`

	bridges []recipe.Bridge
	written cue.Value
}

// Settings are what the gateway's recipe is read for.
func (h *Hop) Settings() recipe.Settings {
	return recipe.Settings{Version: h.Version, Provider: h.Provider, Model: h.Model, Choice: h.Choice}
}

// Describe is such as "litellm 1.108.22 to google".
func (h *Hop) Describe(version string) string { return h.Gateway + " " + version + h.way() }

func (h *Hop) way() (words string) {
	if h.Transport != "" {
		words += " over " + h.Transport
	}
	if h.Provider != "" {
		words += " to " + h.Provider
	}
	return words
}

// VersionKey stands for one of the agent's gateways wherever versions are kept by an agent's name.
func (a *Agent) VersionKey(hop *Hop) string { return a.Name + " through " + hop.Gateway }

// Bridges are the agent's gateways for MCP.
func (a *Agent) Bridges() []*Hop {
	return slices.DeleteFunc(slices.Clone(a.Through), func(hop *Hop) bool { return hop.Provider != "" })
}

// through reads an agent's gateways.
func (l *loader) through(agent *Agent, list cue.Value, gateways []string) {
	for _, value := range elements(list) {
		hop := &Hop{
			Gateway: text(field(value, "gateway")), Version: text(field(value, "version")), Offers: map[string]string{}, written: value,
			Transport: text(field(value, "transport")), Provider: text(field(value, "provider")), Model: text(field(value, "model")),
		}
		l.checkVersion(field(value, "version"))
		if !l.known(field(value, "gateway"), "gateway", hop.Gateway, slices.DeleteFunc(slices.Clone(gateways), func(name string) bool { return !l.study.Recipes.IsGateway(name) })) {
			continue
		}
		if slices.ContainsFunc(agent.Through, func(other *Hop) bool { return other.Gateway == hop.Gateway }) {
			l.report(field(value, "gateway"), "%q is listed twice, so lostAt could not say which of the two lost a text", hop.Gateway)
		}
		r, err := l.study.Recipes.Read(hop.Gateway, recipe.Settings{Version: hop.Version})
		if err != nil {
			continue // a recipe that cannot be read is reported by itself
		}
		hop.Choice, hop.bridges, hop.MayUseFiles = l.choice(hop.Gateway, r.Settings, value), r.Bridges, !l.study.Recipes.IsBuiltin(hop.Gateway)
		if r.ForModel() {
			l.chooseProvider(agent, hop, r)
		} else if hop.Provider+hop.Model != "" {
			l.report(value, "%s stands before the servers, so it takes no provider and no model", hop.Gateway)
		}
		agent.Through = append(agent.Through, hop)
	}
}

func (l *loader) chooseProvider(agent *Agent, hop *Hop, gateway *recipe.Recipe) {
	if hop.Transport != "" {
		l.report(field(hop.written, "transport"), "%s stands before the model, so it takes no transport", hop.Gateway)
	}
	providers := names(gateway.Providers, func(p recipe.ModelProvider) string { return p.Name })
	if hop.Provider = cmp.Or(hop.Provider, providers[0]); l.known(field(hop.written, "provider"), "provider", hop.Provider, providers) {
		hop.Model = cmp.Or(hop.Model, gateway.Providers[slices.Index(providers, hop.Provider)].Model)
	}
	app, err := l.study.Recipes.Read(agent.App, agent.Settings())
	if isFirst := len(agent.Bridges()) == len(agent.Through); err == nil && isFirst && !gateway.Serves(app) {
		l.report(field(hop.written, "gateway"), "%s serves only apps that call %s, and %s does not", hop.Gateway, strings.Join(gateway.Takes, " or "), agent.App)
	}
}

// route settles the transports on an agent's way to a server, and gives the server as the app is told of it.
func (l *loader) route(agent *Agent, server *declaration.Server) *declaration.Server {
	hops := agent.Bridges()
	last := hops[len(hops)-1]
	offers := chain(hops, server.Transport, func(transport string) bool { return l.study.Recipes.Configures(agent.App, agent.Settings(), transport) })
	switch {
	case server.UsesOAuth():
		l.report(last.written, "server %q needs a login, which cannot be made through a gateway", server.Name)
	case offers == nil:
		l.report(last.written, "no transports lead from %s to the %s server %q: %s", agent.App, server.Transport, server.Name, strings.Join(names(hops, (*Hop).joins), "; "))
	case len(server.Env)+len(server.Headers) > 0:
		l.checkPassesOn(last, server)
	}
	for i, transport := range offers {
		hops[i].Offers[server.Transport] = transport
	}
	return &declaration.Server{Name: server.Name, Transport: cmp.Or(hops[0].Offers[server.Transport], "stdio")}
}

// chain finds each hop's transport on the app's side, or nil. behind is that of the server.
func chain(hops []*Hop, behind string, appTakes func(transport string) bool) []string {
	last := hops[len(hops)-1]
	for _, bridge := range last.bridges {
		switch {
		case bridge.Server != behind || last.Transport != "" && bridge.App != last.Transport:
		case len(hops) > 1:
			if nearer := chain(hops[:len(hops)-1], bridge.App, appTakes); nearer != nil {
				return append(nearer, bridge.App)
			}
		case appTakes(bridge.App):
			return []string{bridge.App}
		}
	}
	return nil
}

// joins says what a gateway can do, for an error.
func (h *Hop) joins() string {
	return h.Gateway + " joins " + strings.Join(names(h.bridges, func(b recipe.Bridge) string { return b.App + " to " + b.Server }), ", ")
}

// checkPassesOn refuses a server's variables or headers if the gateway before it is never told of them.
func (l *loader) checkPassesOn(hop *Hop, server *declaration.Server) {
	with, err := l.sampleStart(hop.Gateway, hop.Settings(), server)
	without, _ := l.sampleStart(hop.Gateway, hop.Settings(), &declaration.Server{Name: server.Name, Transport: server.Transport}) // it fails only if the first does
	if err != nil {
		l.report(hop.written, "%s", errors.Errors(err)[0])
	} else if jsondoc.Of(with) == jsondoc.Of(without) {
		l.report(hop.written, "the recipe of %s does not pass on the env or headers of server %q", hop.Gateway, server.Name)
	}
}
