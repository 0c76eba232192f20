package study

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// alteredFields names the fields in which an agent's runs differ between two versions of a scenario. Short values are given too.
func alteredFields(old, now *Scenario, a, b *Agent) (altered []string) {
	const most, longest = 6, 24
	if a.Version != b.Version {
		altered = append(altered, fmt.Sprintf("version %s -> %s", a.Version, b.Version))
	}
	before, after := runFields(old, a), runFields(now, b)
	if !slices.Equal(old.originDigests(a), now.originDigests(b)) {
		before["servers"], after["servers"] = serverFields(old.ServersFor(a)), serverFields(now.ServersFor(b))
	}
	jsondoc.Compare(jsondoc.Of(before), jsondoc.Of(after), func(path, was, is string) {
		switch {
		case was == "absent":
			path += " is new"
		case is == "nothing":
			path += " is gone"
		case len(was) <= longest && len(is) <= longest:
			path += " " + was + " -> " + is
		}
		altered = append(altered, path)
	})
	if altered == nil && old.Inputs(a) != now.Inputs(b) {
		return []string{"the order of servers, items, fields or markers"}
	}
	if len(altered) > most {
		return append(altered[:most], fmt.Sprintf("and %d more", len(altered)-most))
	}
	return altered
}

// fieldSet has values by the names that a study gives them.
type fieldSet map[string]any

// fieldsOf joins the fields of some JSON objects.
func fieldsOf(objects ...jsondoc.Doc) fieldSet {
	set := fieldSet{}
	for _, object := range objects {
		for name, value := range object.Parse().Map() {
			set[name] = jsondoc.Doc(value.Raw)
		}
	}
	return set
}

func runFields(s *Scenario, agent *Agent) fieldSet {
	set := fieldsOf(jsondoc.Of(agent).Without("noWait").Without("ask").Without("terminal"))
	set["wait"], set["prompt"], set["live"] = !agent.NoWait, s.Prompt, s.Live
	set["hint"] = s.Hint
	set["approval"] = map[bool]string{false: "allow", true: "ask"}[agent.Ask]
	set["interface"] = map[bool]string{false: "headless", true: "terminal"}[agent.Terminal]
	markers := map[string]marker.Marker{}
	for _, m := range s.Markers {
		markers[m.Name] = m
	}
	set["markers"], set["script"] = markers, stepFields(s.Script)
	return set
}

func stepFields(steps []script.Step) fieldSet {
	set := fieldSet{}
	for i, step := range steps {
		own := fieldsOf(jsondoc.Of(step).Without("verb").Without("object").Without("label").Without("steps"))
		own[string(step.Verb)], own["as"] = step.Object, step.Label
		if len(step.Steps) > 0 {
			own[string(step.Verb)] = stepFields(step.Steps)
		}
		set[fmt.Sprint(i)] = own
	}
	return set
}

func serverFields(servers []*declaration.Server) fieldSet {
	set := fieldSet{}
	for _, server := range servers {
		own := fieldsOf(jsondoc.Of(server).Without("greeting").Without("items").Without("pinned").Without("silent"), server.Greeting)
		own["protocolVersion"], own["notify"] = server.Pinned, !server.Silent
		for _, kind := range declaration.Kinds {
			items, fillers := fieldSet{}, 0
			for _, item := range server.Items[kind] {
				if item.Filler {
					fillers++
				} else {
					items[item.Key] = fieldsOf(item.Entry, item.Behaviour)
				}
			}
			own[string(kind)] = items
			if kind == declaration.Tools {
				own["fillerTools"] = fillers
			}
		}
		set[server.Name] = own
	}
	return set
}
