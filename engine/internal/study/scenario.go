package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

func scenarioName(scenario *Scenario) string { return scenario.Name }

func (l *loader) scenario(name string, value cue.Value, servers []declaredServer, workspaces []declaredWorkspace) *Scenario {
	before := len(l.problems)
	scenario := &Scenario{
		Name:    name,
		Title:   text(field(value, "title")),
		Source:  text(field(value, "source")),
		Agents:  choose(l, field(value, "agents"), "agent", l.study.Agents, agentName),
		Prompt:  l.message(field(value, "prompt")),
		Repeats: cmp.Or(integer(field(value, "repeats")), 1),
		Live:    isTrue(field(value, "live")),
		Timeout: l.duration(field(value, "timeout")),
	}
	l.checkTypable(scenario, field(value, "prompt"), scenario.Prompt)
	measures := names(elements(field(value, "measure")), text)
	scenario.Measure = Measure{Texts: slices.Contains(measures, "texts"), Tokens: slices.Contains(measures, "tokens")}
	scenario.declared = chooseOrigins(l, field(value, "servers"), "server", servers, func(s declaredServer) string { return s.Name })
	scenario.declared = l.omit(scenario.declared, field(value, "omit"))
	for _, server := range scenario.declared {
		scenario.Servers = append(scenario.Servers, server.Server)
	}
	for _, w := range chooseOrigins(l, field(value, "workspaces"), "workspace", workspaces, func(w declaredWorkspace) string { return w.Name }) {
		scenario.Workspaces, scenario.workspaceDigests = append(scenario.Workspaces, w.Workspace), append(scenario.workspaceDigests, w.digest)
	}
	if len(l.study.Agents) == 0 || len(scenario.Holders()) == 0 && len(l.problems) == before {
		l.report(fieldOr(value, "servers"), "a scenario needs an agent, and a server or a workspace")
	}
	l.checkWorkspaces(scenario, value)
	for _, agent := range scenario.Agents {
		for _, server := range scenario.Servers {
			l.checkRecipeHeeds(agent, server)
		}
	}
	for name, declared := range fields(field(value, "markers")) {
		scenario.Markers = append(scenario.Markers, l.marker(name, declared))
	}
	if hint := field(value, "hint"); hint.Exists() && l.known(hint, "marker", text(hint), names(scenario.Markers, markerName)) {
		scenario.Hint = text(hint)
	}
	if len(l.problems) > before {
		return scenario
	}
	scenario.Script = l.placeAndRead(scenario, value)
	l.noteInventedResults(scenario, field(value, "script"))
	if slices.ContainsFunc(scenario.declared, func(server declaredServer) bool { return server.views != nil }) {
		l.checkViews(scenario, value)
	}
	return scenario
}

// omit gives copies of the servers that list none of some tools.
func (l *loader) omit(servers []declaredServer, refs cue.Value) []declaredServer {
	if !refs.Exists() {
		return servers
	}
	servers = slices.Clone(servers)
	var known []string
	for _, server := range servers {
		for _, tool := range server.Items[declaration.Tools] {
			known = append(known, server.Name+"/"+tool.Key)
		}
	}
	omitted := map[string][]string{}
	for _, ref := range elements(refs) {
		if server, tool, _ := strings.Cut(text(ref), "/"); l.known(ref, "tool", text(ref), known) {
			omitted[server] = append(omitted[server], tool)
		}
	}
	for i, server := range servers {
		if tools := omitted[server.Name]; tools != nil {
			servers[i] = server.without(tools)
		}
	}
	return servers
}

func (d declaredServer) without(tools []string) declaredServer {
	views := maps.Clone(d.views)
	for agent, view := range views {
		views[agent] = new(view.without(tools))
	}
	d.Server, d.views, d.digest = d.Unlisting(tools), views, digest([]any{d.digest, tools})
	return d
}

// checkViews makes sure that the markers and the script also fit the servers as each agent gets them.
func (l *loader) checkViews(scenario *Scenario, value cue.Value) {
	before, untrusted := len(l.problems), l.study.Untrusted
	for _, agent := range scenario.Agents {
		view := *scenario
		view.Servers = scenario.ServersFor(agent)
		l.placeAndRead(&view, value)
		for i := before; i < len(l.problems); i++ {
			l.problems[i].Message += fmt.Sprintf(" (in what was recorded for agent %q)", agent.Name)
		}
		if len(l.problems) > before {
			break
		}
	}
	l.study.Untrusted = untrusted
}

// noteInventedResults points out calls that a recorded server would answer with the default result.
func (l *loader) noteInventedResults(scenario *Scenario, steps cue.Value) {
	for _, step := range stepsOf(script.Singly(scenario.Script), script.Call) {
		name, key := step.Ref()
		server := declaration.Named(scenario.Servers, name)
		if server == nil || len(server.Pages[declaration.Tools]) == 0 || scenario.Live {
			continue
		}
		isMarked := slices.ContainsFunc(scenario.Markers, func(m marker.Marker) bool { return strings.Contains(m.In, "/result/") })
		if tool, found := server.Find(declaration.Tools, key); found && tool.Behaviour == "" && !isMarked {
			l.study.Notes = append(l.study.Notes, l.problem(steps, `the recording has no call of %q, so the stub only answers "Done."; record one with --call`, key))
		}
	}
}

// placeAndRead checks that the markers can be placed, and reads the script.
func (l *loader) placeAndRead(scenario *Scenario, value cue.Value) []script.Step {
	if marked, _, err := marker.Place(scenario.Name, scenario.Origins, scenario.Markers); err != nil {
		l.report(fieldOr(field(field(value, "markers"), err.Marker), err.Field), "%s", err.Message)
	} else {
		l.checkSearch(scenario, field(value, "markers"))
		l.guardMarked(scenario.Workspaces, marked.Workspaces, field(value, "markers"))
	}
	return (&scriptReader{loader: l, scenario: scenario, uses: map[string]int{}}).steps(field(value, "script"))
}

// checkSearch makes sure that at most one marker is searched for, and that its string can be made shorter.
func (l *loader) checkSearch(scenario *Scenario, markers cue.Value) {
	searched := slices.DeleteFunc(slices.Clone(scenario.Markers), func(m marker.Marker) bool { return !m.Search })
	for i, m := range searched {
		at := field(field(markers, m.Name), "search")
		switch {
		case i > 0:
			l.report(at, "marker %q is searched for too; give each search a scenario of its own", searched[0].Name)
		case m.Length == 0:
			l.report(at, "a search needs a length, which is the most that it tries")
		case scenario.Live:
			l.report(at, "a search needs the scripted model")
		default:
			if _, _, err := marker.Place(scenario.Name, scenario.Origins, marker.Probing(scenario.Markers, m.Length-1)); err != nil {
				l.report(at, "a search has to make the string shorter, and cannot: %s", err.Message)
			}
		}
	}
}

func (l *loader) marker(name string, value cue.Value) marker.Marker {
	m := marker.Marker{
		Name: name, In: text(field(value, "in")), At: integer(field(value, "at")),
		Length: integer(field(value, "length")), Fill: text(field(value, "fill")), Text: text(field(value, "text")),
		Title: text(field(value, "title")), Search: isTrue(field(value, "search")),
	}
	if text(field(value, "at")) == "end" {
		m.At = marker.End
	}
	if own := field(value, "text"); own.Exists() && strings.TrimSpace(m.Text) == "" {
		l.report(own, "a marker's text cannot be blank")
	}
	return m
}

func markerText(m marker.Marker) string { return m.Text }
func markerName(m marker.Marker) string { return m.Name }
