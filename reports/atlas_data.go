package reports

import (
	"encoding/json"

	"github.com/dyetrace/dyetrace/engine/result"
)

// atlasData is atlas.json. Its paths are from the site's root.
type atlasData struct {
	Format     int               `json:"format"`
	Generator  string            `json:"generator"`
	Behaviours []behaviourData   `json:"behaviours"`
	Histories  []*result.History `json:"histories"`
}

type behaviourData struct {
	ID    string `json:"id"`
	Study string `json:"study"`
	result.Scenario
	Finding string `json:"finding,omitempty"`
	Page    string `json:"page"`
	// Results is the file with every observation.
	Results string     `json:"results,omitempty"`
	Cells   []cellData `json:"cells"`
}

type cellData struct {
	Agent   string `json:"agent"`
	App     string `json:"app"`
	Version string `json:"version"`
	Row     string `json:"row"`
	// Text has one phrase, or one for each outcome of the repeats.
	Text     []string `json:"text"`
	Outcome  tone     `json:"outcome,omitempty"`
	Evidence string   `json:"evidence,omitempty"`
}

func (s *atlasSite) writeData() (err error) {
	data := atlasData{Format: result.AtlasFormat, Generator: s.Generator, Behaviours: []behaviourData{}, Histories: []*result.History{}}
	for _, b := range s.behaviours {
		data.Behaviours = append(data.Behaviours, b.data())
	}
	for _, h := range s.Histories {
		data.Histories = append(data.Histories, h.History)
	}
	s.files["atlas.json"], err = json.Marshal(data)
	return err
}

func (v *behaviourView) data() behaviourData {
	data := behaviourData{ID: v.ID, Study: v.Study, Scenario: v.Scenario, Finding: v.Finding.Text, Page: v.Path, Cells: []cellData{}}
	if v.Page == nil {
		return data
	}
	data.Results = v.Folder + "/results.json"
	columns := v.Page.Results.Cells()
	for _, row := range v.Table.Rows {
		for i, cell := range row.Cells {
			run := columns[i].Runs[0]
			entry := cellData{Agent: run.Agent, App: run.App, Version: run.Version, Row: row.Label, Text: cell.Lines, Outcome: cell.Tone}
			if cell.Panel != "" {
				entry.Evidence = v.Path + "#" + cell.Panel
			}
			data.Cells = append(data.Cells, entry)
		}
	}
	return data
}
