package study

import (
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// sourcesByName gives the texts that each name in a want stands for.
type sourcesByName func() map[string][]declaration.Source

// markedTexts is what a scenario's wants can name, including the strings that its markers create.
// Each part is worked out when a want first needs it.
type markedTexts struct {
	origins               func() workspace.Origins
	markers, prose, media sourcesByName
}

func textsOf(scenario *Scenario) markedTexts {
	place := sync.OnceValues(func() (workspace.Origins, []marker.Placed) {
		marked, placed, _ := marker.Place(scenario.Name, scenario.Origins, scenario.Markers) // a bad marker has been reported
		return marked, placed
	})
	origins := func() workspace.Origins {
		marked, _ := place()
		return marked
	}
	byPath := func(texts func(workspace.Origins) []declaration.Text) sourcesByName {
		return sync.OnceValue(func() map[string][]declaration.Source {
			sources := map[string][]declaration.Source{}
			for _, text := range texts(origins()) {
				sources[text.Source.String()] = []declaration.Source{text.Source}
			}
			return sources
		})
	}
	byMarker := sync.OnceValue(func() map[string][]declaration.Source {
		all, sources := byPath(workspace.Origins.Texts)(), map[string][]declaration.Source{}
		_, placed := place()
		for _, m := range placed {
			for _, site := range m.Sites {
				sources[m.Name] = append(sources[m.Name], all[site.Path]...)
			}
		}
		return sources
	})
	media := func(origins workspace.Origins) (blocks []declaration.Text) {
		for _, server := range origins.Servers {
			blocks = append(blocks, server.Media()...)
		}
		return blocks
	}
	return markedTexts{origins, byMarker, byPath(workspace.Origins.Prose), byPath(media)}
}
