package publish

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// atlasReader gathers an atlas from nothing but its site, so that verify can do the same.
type atlasReader struct {
	result.Atlas
	dir string
	// scenarios has, by behaviour, the scenario of each that has results.
	scenarios map[*result.Behaviour]*study.Scenario
	// conflicts are where a history and the results contradict each other.
	conflicts []string
}

func readAtlas(dir string, manifest *site.Manifest) (*result.Atlas, []string, error) {
	r := &atlasReader{Atlas: result.Atlas{Generator: manifest.Generator}, dir: dir, scenarios: map[*result.Behaviour]*study.Scenario{}}
	for _, name := range manifest.Atlas.Studies {
		if err := r.readStudy(name); err != nil {
			return nil, nil, err
		}
	}
	for _, name := range manifest.Atlas.Histories {
		if err := r.readHistory(path.Join(atlasHistories, name)); err != nil {
			return nil, nil, err
		}
	}
	for _, list := range [][]result.Client{r.Clients, r.Gateways} {
		slices.SortFunc(list, func(a, b result.Client) int {
			return cmp.Or(strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), strings.Compare(a.App, b.App))
		})
	}
	return &r.Atlas, r.conflicts, nil
}

func behaviourID(studyName, scenario string) string { return studyName + "." + study.Slug(scenario) }

func (r *atlasReader) readStudy(name string) error {
	stored, err := engine.Open(filepath.Join(r.dir, atlasStudies, name))
	if err != nil {
		return err
	}
	own, err := stored.Study()
	if err != nil {
		return err
	}
	results, err := stored.Results()
	if err != nil {
		return err
	}
	for _, scenario := range own.Scenarios {
		part := results.Only(scenario.Name)
		if len(part.Runs) == 0 {
			continue
		}
		page, err := stored.PageOf(part)
		if err != nil {
			return err
		}
		page.Reproduce, page.Generator, page.Archive = reproduceScenario(stored, scenario.Name), r.Generator, site.ArchiveName
		b := &result.Behaviour{
			ID: behaviourID(name, scenario.Name), Study: name, StudyTitle: own.Title, Scenario: scenario.Describe(), Page: page, Folder: path.Join(atlasStudies, name),
			Readings: part.Readings(scenario.Describe()),
		}
		r.Behaviours, r.scenarios[b] = append(r.Behaviours, b), scenario
		for _, run := range part.Runs {
			r.addClient(run.App, page.Titles[run.App], false)
			for _, gateway := range run.Gateways {
				r.addClient(gateway.Name, gateway.Title, true)
			}
		}
	}
	return nil
}

func (r *atlasReader) addClient(app, title string, isGateway bool) {
	list := &r.Clients
	if isGateway {
		list = &r.Gateways
	}
	if !slices.ContainsFunc(*list, func(client result.Client) bool { return client.App == app }) {
		*list = append(*list, result.Client{ID: study.Slug(app), App: app, Title: cmp.Or(title, app), IsGateway: isGateway})
	}
}

func (r *atlasReader) readHistory(name string) error {
	h, err := history.Read(filepath.Join(r.dir, filepath.FromSlash(name)))
	if err != nil {
		return err
	}
	published, studyName := result.PublishedHistory{History: h, Path: name}, study.Slug(study.BaseName(h.Study))
	r.Histories = append(r.Histories, published)
	r.addClient(h.App, h.AppTitle, h.OfGateway)
	for i, found := range h.Scenarios {
		id := behaviourID(studyName, found.Name)
		at := slices.IndexFunc(r.Behaviours, func(b *result.Behaviour) bool { return b.ID == id })
		if at < 0 {
			at, r.Behaviours = len(r.Behaviours), append(r.Behaviours, &result.Behaviour{ID: id, Study: studyName, StudyTitle: h.Title, Scenario: found.Scenario})
		}
		b, line := r.Behaviours[at], result.ReleaseLine{PublishedHistory: published, Found: &h.Scenarios[i]}
		b.Lines = append(b.Lines, line)
		if conflict := r.conflict(b, line); conflict != "" {
			r.conflicts = append(r.conflicts, fmt.Sprintf("the history of %s in scenario %s %s", h.Agent, found.Name, conflict))
		}
	}
	return nil
}

// conflict holds a history against the results beside it. It is "" if they agree, or if there are none.
func (r *atlasReader) conflict(b *result.Behaviour, line result.ReleaseLine) string {
	scenario := r.scenarios[b]
	if scenario == nil {
		return ""
	}
	at := slices.IndexFunc(scenario.Agents, func(agent *study.Agent) bool { return agent.Name == line.Agent })
	if at < 0 || scenario.Basis(scenario.Agents[at], line.Gateway()) != line.Found.Inputs {
		return "is of another version of the study than its results; run `dyetrace history` again"
	}
	observed := findings.From(b.Page.Results)
	for _, cell := range b.Page.Results.Cells() {
		release := slices.Index(line.Releases, cell.Runs[0].VersionOf(line.App))
		if cell.Agent != line.Agent || release < 0 || len(cell.Valid()) < len(cell.Runs) || !line.Found.Standings[release].IsKnown() {
			continue
		}
		for _, stretch := range line.Found.Stretches {
			if stretch.From > release || release > stretch.To {
				continue
			}
			if firm, _ := findings.DiffCells(findings.Comparable(cellOf(stretch.Findings), observed.Cell(cell.Scenario, cell.Agent), line.Method, observed.Method)); len(firm) > 0 {
				return fmt.Sprintf("differs from the results of %s: %s", line.Releases[release], firm[0])
			}
		}
	}
	return ""
}

func cellOf(raw map[string]json.RawMessage) map[string]jsondoc.Doc {
	cell := map[string]jsondoc.Doc{}
	for subject, value := range raw {
		cell[subject] = jsondoc.Doc(value)
	}
	return cell
}
