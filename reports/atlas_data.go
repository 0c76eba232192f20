package reports

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dyetrace/dyetrace/engine/result"
)

// schemaName is the file beside atlas.json that describes it. It is made from the types below, and their tags.
const schemaName = "atlas.schema.json"

// atlasData is atlas.json.
type atlasData struct {
	Schema     string            `json:"$schema"`
	Format     int               `json:"format" jsonschema:"It goes up only if a field is removed or changes its meaning."`
	Generator  string            `json:"generator" jsonschema:"The version of dyetrace that made the site."`
	Clients    []clientData      `json:"clients"`
	Gateways   []clientData      `json:"gateways,omitempty"`
	Questions  []questionData    `json:"questions"`
	Changes    []changeData      `json:"changes" jsonschema:"The latest release first."`
	Behaviours []behaviourData   `json:"behaviours" jsonschema:"One for each scenario of each study."`
	Histories  []*result.History `json:"histories"`
}

type clientData struct {
	App   string `json:"app" jsonschema:"The name of its recipe, by which the rest of the file refers to it."`
	Title string `json:"title"`
	Page  string `json:"page"`
}

type questionData struct {
	ID         string       `json:"id"`
	Topic      string       `json:"topic,omitempty"`
	Ask        string       `json:"ask"`
	Note       string       `json:"note,omitempty" jsonschema:"It qualifies every answer."`
	OfGateways bool         `json:"ofGateways,omitempty" jsonschema:"Its clients are gateways."`
	Page       string       `json:"page"`
	Behaviours []string     `json:"behaviours" jsonschema:"The ids of those that ask it."`
	Clients    []answerData `json:"clients" jsonschema:"One for each client that was asked: its newest release with an answer, in its usual setup."`
}

type answerData struct {
	readingData
	Since  *result.Since `json:"since,omitempty" jsonschema:"From which release it has given this answer, if a history tells. Without before, that is only the oldest release measured."`
	Others []readingData `json:"others,omitempty" jsonschema:"Its other releases and setups that answer differently."`
}

type readingData struct {
	App      string                     `json:"app"`
	Version  string                     `json:"version"`
	Released string                     `json:"released,omitempty" jsonschema:"The UTC day of that version."`
	Setup    result.Setup               `json:"setup,omitzero" jsonschema:"How it departs from the recipe's defaults."`
	Answer   string                     `json:"answer,omitempty" jsonschema:"As the study spells it, with a name in braces for each figure. It is absent if nothing was measured."`
	Figures  map[string]json.RawMessage `json:"figures,omitempty"`
	Text     string                     `json:"text" jsonschema:"The answer with its figures, or why there is none."`
	Printed  bool                       `json:"printed,omitempty" jsonschema:"The answer rests on what dyetrace's own script printed in the client's code mode."`
	Evidence string                     `json:"evidence"`
}

type changeData struct {
	ID string `json:"id" jsonschema:"Its fragment in changes.html."`
	result.ClientChange
}

type behaviourData struct {
	ID    string `json:"id"`
	Study string `json:"study"`
	result.Scenario
	Page    string     `json:"page"`
	Results string     `json:"results,omitempty" jsonschema:"The file with every observation."`
	Cells   []cellData `json:"cells"`
}

type cellData struct {
	Agent    string   `json:"agent"`
	App      string   `json:"app"`
	Version  string   `json:"version"`
	Row      string   `json:"row"`
	Text     []string `json:"text" jsonschema:"One phrase, or one for each outcome of the repeats."`
	Outcome  tone     `json:"outcome,omitempty" jsonschema:"whole, later, cut, lost, mixed or error."`
	Evidence string   `json:"evidence,omitempty"`
}

func (s *atlasSite) writeData() error {
	data := atlasData{Schema: schemaName, Format: result.AtlasFormat, Generator: s.Generator, Clients: []clientData{}, Questions: []questionData{}, Changes: []changeData{}, Behaviours: []behaviourData{}, Histories: []*result.History{}}
	for _, client := range s.Clients {
		data.Clients = append(data.Clients, clientData{client.App, client.Title, clientPath(client)})
	}
	for _, gateway := range s.Gateways {
		data.Gateways = append(data.Gateways, clientData{gateway.App, gateway.Title, clientPath(gateway)})
	}
	for _, q := range s.questions {
		data.Questions = append(data.Questions, s.questionData(q))
	}
	for _, change := range s.changes {
		data.Changes = append(data.Changes, changeData{change.ID, *change.ClientChange})
	}
	for _, b := range s.behaviours {
		data.Behaviours = append(data.Behaviours, b.data())
	}
	for _, h := range s.Histories {
		data.Histories = append(data.Histories, h.History)
	}
	var dataErr, schemaErr error
	s.files["atlas.json"], dataErr = json.Marshal(data)
	s.files[schemaName], schemaErr = atlasSchema()
	return errors.Join(dataErr, schemaErr)
}

func atlasSchema() ([]byte, error) {
	schema, err := jsonschema.For[atlasData](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {}}})
	if err != nil {
		return nil, err
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "A dyetrace atlas"
	schema.Description = "What MCP clients pass to their model. Every page, evidence and results is a path from the site's root."
	allowNewFields(schema)
	return json.MarshalIndent(schema, "", "  ")
}

// allowNewFields opens every object, since a later release may add a field within the same format.
func allowNewFields(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	allowNewFields(schema.Items)
	allowNewFields(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		allowNewFields(property)
	}
}

func (s *atlasSite) questionData(q *questionView) questionData {
	reading := func(r result.Reading) readingData {
		return readingData{r.App, r.Version, r.Released, r.Setup, r.Answer, r.Figures, r.Text(), r.Printed, strings.TrimPrefix(s.evidenceOf(q.source, r), subfolder)}
	}
	data := questionData{ID: q.ID, Topic: q.Topic, Ask: q.Ask, Note: q.Note, OfGateways: q.OfGateways, Page: q.Path}
	for _, b := range q.Behaviours {
		data.Behaviours = append(data.Behaviours, b.ID)
	}
	for _, client := range append(answeredClients(q.Tally), q.Untold...) {
		answer := answerData{readingData: reading(client.Reading), Since: q.source.Since(client.Reading)}
		for _, other := range client.Others {
			answer.Others = append(answer.Others, reading(other))
		}
		data.Clients = append(data.Clients, answer)
	}
	return data
}

func (v *behaviourView) data() behaviourData {
	data := behaviourData{ID: v.ID, Study: v.Study, Scenario: v.Scenario, Page: v.Path, Cells: []cellData{}}
	if v.Page == nil {
		return data
	}
	data.Results = v.Folder + "/results.json"
	versions := map[string]string{}
	for _, run := range v.Page.Results.Runs {
		versions[run.Agent] = run.Version
	}
	for _, table := range v.tables() {
		for _, row := range table.Rows {
			for i, cell := range row.Cells {
				column := table.Columns[i]
				entry := cellData{Agent: column.Agent, App: column.App, Version: versions[column.Agent], Row: row.name, Text: cell.Lines, Outcome: cell.Tone}
				if cell.Panel != "" {
					entry.Evidence = v.Path + "#" + cell.Panel
				}
				data.Cells = append(data.Cells, entry)
			}
		}
	}
	return data
}
