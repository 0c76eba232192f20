package study

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"cuelang.org/go/cue"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// checkInterface refuses the terminal for an app whose recipe does not describe one.
func (l *loader) checkInterface(agent *Agent, value cue.Value) {
	if !agent.Terminal {
		return
	}
	// A recipe that cannot be read is reported elsewhere.
	if has, err := l.study.Recipes.HasTerminal(agent.App, agent.Settings()); err == nil && !has {
		l.report(value, "the recipe of %s does not describe a terminal interface", agent.App)
	}
}

// checkTypable refuses text that a terminal would take for keys, if the scenario has an agent in one.
func (l *loader) checkTypable(scenario *Scenario, value cue.Value, typed string) {
	isKey := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) }
	if at := strings.IndexFunc(typed, isKey); at >= 0 && slices.ContainsFunc(scenario.Agents, func(agent *Agent) bool { return agent.Terminal }) {
		l.report(value, "a terminal would take the control character %U for a key, so it cannot be typed as text", []rune(typed[at:])[0])
	}
}

// checkTyping looks at all that a step has the person type.
func (r *scriptReader) checkTyping(value cue.Value, step script.Step) {
	name, key := step.Ref()
	server := declaration.Named(r.scenario.Servers, name)
	typed := step.Object
	switch {
	case step.Verb == script.Say || step.Verb == script.Resume:
	case server == nil:
		return
	case step.Verb == script.Pick:
		prompt, _ := server.Find(declaration.Prompts, key)
		typed += prompt.Name()
		step.Arguments.MapStrings(func(path []string, text string) string {
			typed += strings.Join(path, "") + text
			return text
		})
	case step.Verb == script.Mention:
		resource, _ := server.Find(declaration.Resources, key)
		for _, word := range []string{name, step.URI, resource.Name(), resource.Entry.Get("uri").Str} {
			typed += word
			if isAppSyntax("see @" + word) {
				r.loader.distrust(value, "apps take this mention for a file to attach")
			}
		}
	case step.Form != "":
		r.checkForm(field(value, "form"), step, server)
	default:
		return
	}
	r.loader.checkTypable(r.scenario, value, typed)
}

// checkForm makes sure that the call asks for a form, and that the step has a fitting value for each of its fields.
func (r *scriptReader) checkForm(value cue.Value, step script.Step, server *declaration.Server) {
	_, tool := step.Ref()
	form := server.FormOf(tool)
	if form == "" || step.FillsForm() && form.Get("url").Exists() {
		r.loader.report(value, "the tool asks for no form; give it a trigger that elicits one")
	}
	if form == "" || !step.FillsForm() {
		return
	}
	asked, given := form.Get("requestedSchema.properties").Map(), step.Form.Parse().Map()
	names := slices.Sorted(maps.Keys(asked))
	for name, entry := range fields(value) {
		schema, got := asked[name], given[name]
		kind := map[gjson.Type]string{gjson.String: "string", gjson.Number: "number", gjson.True: "boolean", gjson.False: "boolean"}[got.Type]
		switch choices := declaration.Choices(schema); {
		case !r.loader.known(entry, "field", name, names):
		case kind != strings.Replace(schema.Get("type").Str, "integer", "number", 1):
			r.loader.report(entry, "the form asks for a value of the type %s", schema.Get("type"))
		case choices != nil:
			r.loader.known(entry, "choice", got.String(), choices)
		case strings.TrimSpace(got.String()) == "" || strings.ContainsFunc(got.Str, unicode.IsControl):
			r.loader.report(entry, "a field takes one line of text, which cannot be blank")
		}
	}
	for _, name := range names {
		if !given[name].Exists() {
			r.loader.report(value, "the form's field %q needs a value", name)
		}
	}
}
