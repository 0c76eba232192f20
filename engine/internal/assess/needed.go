package assess

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// prose is one of the server's strings, and what an audit expects of it.
type prose struct {
	declaration.Text
	// tool is the key of the tool that the string belongs to, if any.
	tool string
	// rule is the one that speaks if the string does not arrive whole, or "".
	rule string
	// unneeded says that the string is in a tool for the app alone, or in a definition that nothing refers to.
	unneeded bool
	// position is that of a parameter's description in its schema: see outline.Schema.Position.
	position string
	schema   *outline.Schema
}

// proseOf lists a server's strings. The model needs the instructions, and the descriptions
// of the tools that are meant for it and of every schema that their arguments lead to.
func proseOf(server *declaration.Server) (all []prose) {
	tools := map[string]declaration.Item{}
	for _, tool := range listedTools(server) {
		tools[tool.Key] = tool
	}
	schemas := map[string]*outline.Schema{}
	for _, text := range server.Prose() {
		p := prose{Text: text}
		kind, key, field, _ := text.Source.Item()
		_, ofSkill := text.Source.Skill()
		if kind == declaration.Tools {
			p.tool = key
		}
		switch {
		case text.Source.IsInstructions():
			p.rule = ruleInstructions
		case ofSkill == declaration.SkillDescription:
			p.rule = ruleSkillDescription
		case kind != declaration.Tools:
		case tools[key].Entry == "":
			continue
		case tools[key].ForAppOnly():
			p.unneeded = true
		case len(field) == 1 && field[0] == "description":
			p.rule = ruleDescription
		case field[0] == "inputSchema":
			if schemas[key] == nil {
				schemas[key] = outline.FromJSON(tools[key].Entry.At("inputSchema"))
			}
			if schemas[key].Describes(field[1:]) {
				p.rule, p.position, p.schema = ruleParameter, schemas[key].Position(field[1:]), schemas[key]
			} else {
				p.unneeded = !schemas[key].InUse(field[1:]) || field[len(field)-1] == "description"
			}
		}
		all = append(all, p)
	}
	return all
}

// flagged says what it is about a tool that makes its fate in an app depend on remote flags, or "".
func flagged(tool declaration.Item, app *recipe.Recipe) string {
	if app == nil || len(app.Flagged) == 0 {
		return ""
	}
	if fault, kind := provider.Find(app.Provider).SchemaFault(tool.Entry.At("inputSchema")); slices.Contains(app.Flagged, kind) {
		return fault
	}
	return ""
}

// listedTools leaves out the tools that a recording has only for other clients.
func listedTools(server *declaration.Server) []declaration.Item {
	return slices.DeleteFunc(slices.Clone(server.Items[declaration.Tools]), func(tool declaration.Item) bool { return server.Unlisted(tool.Key) })
}
