package study

import (
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
)

// sourcesByName gives the texts that each name in a want stands for.
type sourcesByName func() map[string][]declaration.Source

// markedTexts is what a scenario's wants can name, including the strings that its markers create.
// Each part is worked out when a want first needs it.
type markedTexts struct {
	servers               func() []*declaration.Server
	markers, prose, media sourcesByName
}

func textsOf(scenario *Scenario) markedTexts {
	place := sync.OnceValues(func() ([]*declaration.Server, []marker.Placed) {
		servers, placed, err := marker.Place(scenario.Name, scenario.Servers, scenario.Markers)
		if err != nil {
			return scenario.Servers, nil // the marker has been reported
		}
		return servers, placed
	})
	servers := func() []*declaration.Server {
		servers, _ := place()
		return servers
	}
	byPath := func(texts func(*declaration.Server) []declaration.Text) sourcesByName {
		return sync.OnceValue(func() map[string][]declaration.Source {
			sources := map[string][]declaration.Source{}
			for _, server := range servers() {
				for _, text := range texts(server) {
					sources[text.Source.String()] = []declaration.Source{text.Source}
				}
			}
			return sources
		})
	}
	byMarker := sync.OnceValue(func() map[string][]declaration.Source {
		all, sources := byPath((*declaration.Server).Texts)(), map[string][]declaration.Source{}
		_, placed := place()
		for _, m := range placed {
			for _, site := range m.Sites {
				sources[m.Name] = append(sources[m.Name], all[site.Path]...)
			}
		}
		return sources
	})
	return markedTexts{servers, byMarker, byPath((*declaration.Server).Prose), byPath((*declaration.Server).Media)}
}
