package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// scriptReader reads one scenario's steps.
type scriptReader struct {
	loader   *loader
	scenario *Scenario
	// uses counts the steps of each verb, and labels lists the labels so far.
	uses   map[string]int
	labels []string
}

func (r *scriptReader) steps(list cue.Value) (steps []script.Step) {
	for _, value := range elements(list) {
		verbs := present(value, script.Verbs...)
		if len(verbs) != 1 {
			r.loader.report(value, "a step takes exactly one of %v", script.Verbs)
			continue
		}
		if len(steps) > 0 && steps[len(steps)-1].Interrupt && !verbs[0].ByUser() {
			r.loader.report(value, "the interrupt before it ends the turn, so this step must be the user's")
		}
		steps = append(steps, r.step(verbs[0], value))
	}
	return steps
}

// modifiers are the further fields of a step, and the verbs that take them.
var modifiers = map[string][]script.Verb{
	"arguments": {script.Call, script.Pick}, "uri": {script.Read, script.Mention}, "type": {script.Subagent}, "args": {script.Invoke},
	"interrupt": {script.Call}, "refuse": {script.Call}, "form": {script.Call},
}

func (r *scriptReader) step(verb script.Verb, value cue.Value) script.Step {
	object := field(value, string(verb))
	step := script.Step{
		Verb: verb, Label: r.label(verb, value), Object: text(object),
		Arguments: document(field(value, "arguments")), URI: text(field(value, "uri")), Type: text(field(value, "type")), Args: text(field(value, "args")),
		Interrupt: isTrue(field(value, "interrupt")), Refuse: isTrue(field(value, "refuse")), Form: document(field(value, "form")),
	}
	if len(present(value, "interrupt", "refuse", "form")) > 1 {
		r.loader.report(value, "a call takes only one of interrupt, refuse and form")
	}
	ofResource := verb == script.Read || verb == script.Mention
	for name, modifier := range fields(value) {
		if verbs, ok := modifiers[name]; ok && !slices.Contains(verbs, verb) {
			r.loader.report(modifier, "only %v takes this field", verbs)
		}
	}
	servers := r.scenario.Servers
	serverNames := names(servers, func(server *declaration.Server) string { return server.Name })
	switch server, key := step.Ref(); {
	case verb == script.Skill || verb == script.Invoke:
		r.checkSkillStep(value, step)
	case verb == script.Read && step.URI == "" && workspace.Named(r.scenario.Workspaces, server) != nil:
		files := workspace.Named(r.scenario.Workspaces, server).Readable()
		r.loader.known(object, "file", step.Object, names(files, func(file declaration.Text) string { return file.Source.String() }))
	case verb == script.Find && key == "*":
		r.loader.known(object, "server", server, serverNames)
	case verb == script.Find || verb == script.Call:
		r.loader.known(object, "tool", step.Object, declaration.Refs(servers, declaration.Tools))
	case verb == script.Resources || verb == script.Templates:
		r.loader.known(object, "server", step.Object, serverNames)
	case ofResource && step.URI != "":
		r.loader.known(object, "resource template", step.Object, declaration.Refs(servers, declaration.Templates))
	case ofResource && slices.Contains(declaration.Refs(servers, declaration.Templates), step.Object):
		r.loader.report(object, "%sing a template needs a uri", verb)
	case ofResource:
		r.loader.known(object, "resource", step.Object, declaration.Refs(servers, declaration.Resources))
	case verb == script.Pick:
		r.loader.known(object, "prompt", step.Object, declaration.Refs(servers, declaration.Prompts))
		r.guardPick(value, step)
	case verb == script.Subagent:
		step.Steps = r.steps(object)
	case verb == script.Together:
		step.Steps = r.steps(object)
		if len(step.Steps) < 2 {
			r.loader.report(object, "it takes at least two calls")
		}
	case verb.ByUser():
		r.loader.message(object)
	}
	r.checkTyping(value, step)
	if step.Interrupt && !r.keepsBusy(step) {
		r.loader.report(field(value, "interrupt"), "the call would be over before the interrupt; give its tool a trigger that waits or hangs")
	}
	for _, m := range r.scenario.Markers {
		if quoted := string(jsondoc.Of(m.Text)); m.Text != "" && strings.Contains(string(step.Arguments)+step.URI+step.Args, quoted[1:len(quoted)-1]) {
			r.loader.report(value, "the script may not utter the text of marker %q: an echo of it would look like a sighting", m.Name)
		}
	}
	return step
}

// keepsBusy reports whether a call's server may take its time over it.
func (r *scriptReader) keepsBusy(step script.Step) bool {
	name, key := step.Ref()
	server := declaration.Named(r.scenario.Servers, name)
	if server == nil || server.Delay["tools/call"] > 0 {
		return true
	}
	return slices.ContainsFunc(server.Triggers(), func(trigger declaration.Trigger) bool {
		return (trigger.Call == key || trigger.Method == "tools/call") && slices.ContainsFunc(trigger.Do, declaration.Action.TakesTime)
	})
}

func (r *scriptReader) label(verb script.Verb, value cue.Value) string {
	generated := string(verb)
	r.uses[generated]++
	if r.uses[generated] > 1 {
		generated = fmt.Sprint(generated, r.uses[generated])
	}
	label := cmp.Or(text(field(value, "as")), generated)
	if label == string(script.Prompt) || label == capture.Main || slices.Contains(r.labels, label) {
		r.loader.report(value, "the step name %q is taken", label)
	}
	r.labels = append(r.labels, label)
	return label
}

// message reads something that the user types.
func (l *loader) message(value cue.Value) string {
	message := text(value)
	switch {
	case strings.TrimSpace(message) == "" || message == "-" || strings.ContainsRune(message, 0):
		l.report(value, `a message cannot be blank or "-", or hold a NUL`)
	case len(message) > limits.PromptBytes:
		l.report(value, "the message passes the limit of %d bytes", limits.PromptBytes)
	case isAppSyntax(message):
		l.distrust(value, "apps take this for a command or for a file to attach")
	}
	return message
}

// guardPick treats a picked prompt like a message, since apps expand its text and take its name for a command.
func (r *scriptReader) guardPick(value cue.Value, step script.Step) {
	name, key := step.Ref()
	server := declaration.Named(r.scenario.Servers, name)
	if server == nil {
		return
	}
	item, _ := server.Find(declaration.Prompts, key)
	// Escapes are undone, and markers' own words added, to see all that the app will get.
	words := item.Name() + " " + strings.Join(names(r.scenario.Markers, markerText), " ")
	for _, doc := range []jsondoc.Doc{item.Behaviour, step.Arguments} {
		doc.MapStrings(func(_ []string, text string) string {
			words += " " + text
			return text
		})
	}
	if strings.ContainsAny(words, "@`") || strings.ContainsAny(item.Name(), " \t\r\n") {
		r.loader.distrust(value, "apps expand commands and file names in a picked prompt")
	}
}
