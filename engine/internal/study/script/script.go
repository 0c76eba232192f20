// Package script holds the steps that a scenario's scripted model and user take.
package script

import (
	"maps"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Verb is what a step does.
type Verb string

// The verbs. Prompt is not a step: it stands for the time before the first. Nor is Login, which comes before that.
const (
	Login     Verb = "login"
	Prompt    Verb = "prompt"
	Find      Verb = "find"
	Call      Verb = "call"
	Together  Verb = "together"
	Resources Verb = "resources"
	Templates Verb = "templates"
	Read      Verb = "read"
	Skill     Verb = "skill"
	Invoke    Verb = "invoke"
	Say       Verb = "say"
	Resume    Verb = "resume"
	Pick      Verb = "pick"
	Mention   Verb = "mention"
	Compact   Verb = "compact"
	Subagent  Verb = "subagent"
)

// Verbs lists what a step can do.
var Verbs = []Verb{Find, Call, Together, Resources, Templates, Read, Skill, Say, Resume, Pick, Mention, Invoke, Compact, Subagent}

// ByUser reports whether the step starts a new turn of the user's.
func (v Verb) ByUser() bool {
	return v == Say || v == Resume || v == Pick || v == Mention || v == Invoke
}

// AsAfter is the verb by which observations say when something came. Calls that are made together are calls.
func (v Verb) AsAfter() Verb {
	if v == Together {
		return Call
	}
	return v
}

// Outcome is how a step ended.
type Outcome string

// The outcomes.
const (
	Done Outcome = "done"
	// Unsupported: the app has no way to do this.
	Unsupported Outcome = "unsupported"
	// Unreachable: the app never showed the tool.
	Unreachable Outcome = "unreachable"
	// Failed: the step was taken and did not have its effect.
	Failed Outcome = "failed"
	// Skipped: the model is live and takes no scripted steps, or the app had ended the turn.
	Skipped Outcome = "skipped"
	Crashed Outcome = "crashed"
)

// Step is one step of a script.
type Step struct {
	Verb Verb `json:"verb"`
	// Label names the step in observations.
	Label string `json:"label"`
	// Object is the verb's value: "server", "server/item", "origin/skill", a file's path or the user's words.
	Object    string      `json:"object,omitempty"`
	Arguments jsondoc.Doc `json:"arguments,omitempty"`
	URI       string      `json:"uri,omitempty"`
	// Args is what the user types after the name of a skill.
	Args string `json:"args,omitempty"`
	// Type is a subagent's. Steps are the subagent's, or the calls that are made together.
	Type  string `json:"type,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Interrupt says that the user interrupts the call.
	Interrupt bool `json:"interrupt,omitempty"`
	// Refuse says that the user refuses the call. Form is the values that they put into its server's form, or the word "decline".
	Refuse bool        `json:"refuse,omitempty"`
	Form   jsondoc.Doc `json:"form,omitempty"`
}

// FillsForm reports whether the user fills in a form at this step.
func (s Step) FillsForm() bool { return s.Form.Parse().IsObject() }

// IsCommand reports whether the step is a compaction that the user asks for.
func (s Step) IsCommand() bool { return s.Verb == Compact && s.Object == "command" }

// GoOn is what the user says after such a command.
const GoOn = "Go on from there."

// Singly lists steps with those that are made together in the place of their group.
func Singly(steps []Step) (single []Step) {
	for _, step := range steps {
		if step.Verb == Together {
			single = append(single, step.Steps...)
		} else {
			single = append(single, step)
		}
	}
	return single
}

// GetsReply reports whether the step is a call of the model's, to which the app replies.
func (s Step) GetsReply() bool { return !s.Verb.ByUser() && s.Verb != Compact && s.Verb != Together }

// Ref splits the object into a server and the key of one of its items.
func (s Step) Ref() (server, key string) {
	server, key, _ = strings.Cut(s.Object, "/")
	return server, key
}

// Messages lists what the user types: the prompt, and the words of each later turn.
func Messages(prompt string, steps []Step) []string {
	messages := []string{prompt}
	for _, step := range steps {
		if step.Verb == Say || step.Verb == Resume {
			messages = append(messages, step.Object)
		} else if step.IsCommand() {
			messages = append(messages, GoOn)
		}
	}
	return messages
}

// Arguments has the strings in the arguments of the model's calls, under "STEP/FIELD".
func Arguments(steps []Step) map[string]string {
	all := map[string]string{}
	for _, step := range Singly(steps) {
		maps.Copy(all, Arguments(step.Steps))
		if step.Verb == Call {
			step.Arguments.MapStrings(func(path []string, text string) string {
				all[step.Label+"/"+strings.Join(path, "/")] = text
				return text
			})
		}
	}
	return all
}
