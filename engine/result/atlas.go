package result

// AtlasFormat is the version of the atlas.json that this release writes.
const AtlasFormat = 1

// Atlas is several published studies and histories, as one site shows them.
type Atlas struct {
	// Generator is the version of the dyetrace that made the site.
	Generator  string
	Behaviours []*Behaviour
	Histories  []PublishedHistory
	Clients    []Client
	Gateways   []Client
}

// Client is an app, an SDK or a gateway that some study or history is about. Its ID is safe as a file's name.
type Client struct {
	ID, App, Title string
	IsGateway      bool
}

// PublishedHistory is a history, and its file's path in the site.
type PublishedHistory struct {
	*History
	Path string
}

// Behaviour is one scenario of one study. Its ID is safe as a file's name.
type Behaviour struct {
	ID                string
	Study, StudyTitle string
	Scenario
	// Page has the scenario's results, and is nil if there are only histories. Folder is the path of its study's own site.
	Page   *Page
	Folder string
	Lines  []ReleaseLine
	// Readings has those of the scenario's results, by question.
	Readings map[string][]Reading
}

// ReleaseLine is one agent's history of one behaviour.
type ReleaseLine struct {
	PublishedHistory
	Found *ScenarioHistory
}

// Coverage counts the releases of the atlas's histories. One is run if any scenario was run on it, and else inferred if any is.
func (a *Atlas) Coverage() map[Standing]int {
	best := map[[2]string]Standing{}
	for _, h := range a.Histories {
		for _, scenario := range h.Scenarios {
			for i, standing := range scenario.Standings {
				key := [2]string{h.App, h.Releases[i]}
				if !standing.IsKnown() {
					standing = Untold
				}
				if standing == Measured || !best[key].IsKnown() {
					best[key] = standing
				}
			}
		}
	}
	counts := map[Standing]int{}
	for _, standing := range best {
		counts[standing]++
	}
	return counts
}
